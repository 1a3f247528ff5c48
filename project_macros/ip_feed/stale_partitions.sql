{% macro stale_partitions(column, versions) %}
    {%- do config(materialized='incremental_partitions', meta={'partition_by': column, 'versions': versions}) -%}
    {{ return(stale_rows(ref(versions))) }}
{% endmacro %}
