{% macro warn(sql) %}
    {%- if not execute or flags.EMPTY %}{{ return('') }}{% endif -%}
    {%- set rows = tideline.query_rows(
        'select message, count(*) over () as total from (' ~ sql ~ '\n) as found order by message limit 50'
    ) -%}
    {%- if not rows %}{{ return('') }}{% endif -%}
    {%- set more = ['There are ' ~ (rows[0].total - 50) ~ ' more.'] if rows[0].total > 50 else [] -%}
    {%- set text = '[WARNING]: ' ~ (rows | map(attribute='message') | sort + more) | join('\n[WARNING]: ') -%}
    {%- do exceptions.warn(text) -%}
    {#- --quiet hides dbt's warnings, and a scheduled run is where these matter most. -#}
    {%- if flags.QUIET %}{% do print(text) %}{% endif -%}
{% endmacro %}
