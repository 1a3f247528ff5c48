{% macro mart_rows(mart, query) %}
    {#- By name and not by ref: after a failed build, the summary still shows the marts that exist. -#}
    {%- set relation = adapter.get_relation(target.database, generate_schema_name('marts', none), mart) -%}
    {{ return(query_rows(query.replace('{mart}', relation | string)) if relation else []) }}
{% endmacro %}
