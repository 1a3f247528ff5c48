{# Listing folders, reading the heads of files and delivering happen on dbt's own machine, in
   DuckDB. When the warehouse is Spark, these macros carry rows between the two. #}

{% macro local_rows(sql) %}
    {{ return(adapter.dispatch('local_rows', 'tideline')(sql)) }}
{% endmacro %}

{% macro default__local_rows(sql) %}{{ return(tideline.query_rows(sql)) }}{% endmacro %}

{% macro spark__local_rows(sql) %}{{ return(adapter.local_rows(sql)) }}{% endmacro %}


{% macro local_query(sql, name=none) %}
    {{ return(adapter.dispatch('local_query', 'tideline')(sql, name)) }}
{% endmacro %}

{% macro default__local_query(sql, name) %}{{ return(sql) }}{% endmacro %}

{% macro spark__local_query(sql, name) -%}
    select * from parquet.{{ adapter.local_query(sql, name) if execute }}
{%- endmacro %}


{% macro local_relation(relation) %}
    {{ return(adapter.dispatch('local_relation', 'tideline')(relation)) }}
{% endmacro %}

{% macro default__local_relation(relation) %}{{ return(relation | string) }}{% endmacro %}

{% macro spark__local_relation(relation) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set folder = adapter.new_folder() -%}
    {%- do tideline.write_parquet(relation, 'true', folder) -%}
    {{ return(adapter.read_folder(folder)) }}
{% endmacro %}


{% macro local_literal(value) %}
    {{ return("'" ~ value | replace("'", "''") ~ "'") }}
{% endmacro %}
