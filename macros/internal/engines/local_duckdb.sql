{# Listing folders, reading the heads of files and delivering happen on dbt's own machine, in
   DuckDB. When the warehouse is Spark, these macros carry rows between the two. #}

{% macro local_query(sql, name=none) %}
    {{ return('select * from parquet.' ~ adapter.local_query(sql, name) if execute and tideline.on_spark() else sql) }}
{% endmacro %}


{% macro local_relation(relation) %}
    {%- if not execute or not tideline.on_spark() %}{{ return(relation | string) }}{% endif -%}
    {%- set folder = adapter.new_folder() -%}
    {%- do spark_write_parquet('select * from ' ~ relation, folder) -%}
    {{ return(adapter.read_folder(folder)) }}
{% endmacro %}


{% macro local_literal(value) %}
    {{ return("'" ~ value | replace("'", "''") ~ "'") }}
{% endmacro %}
