{% macro duckdb__create_table_as(temporary, relation, compiled_code) -%}
    {%- if temporary and config.get('meta', {}).get('stream_new_rows') -%}
        create temporary view {{ relation.include(database=false, schema=false) }} as (
            {{ compiled_code }}
        );
    {%- else -%}
        {{ dbt.duckdb__create_table_as(temporary, relation, compiled_code, *varargs, **kwargs) }}
    {%- endif -%}
{%- endmacro %}
