{% macro query_rows(sql) %}
    {#- Through JSON, because dbt's own tables turn lists into text and integers into decimals. -#}
    {%- set as_json = tideline.json_of(tideline.spelled('_row', spark='struct(*)')) -%}
    {%- set result = run_query("select " ~ as_json ~ " from (" ~ sql ~ "\n) as _row") -%}
    {%- set rows = [] -%}
    {%- for row in result.rows %}{% do rows.append(fromjson(row[0])) %}{% endfor -%}
    {{ return(rows) }}
{% endmacro %}
