{% macro date_in_path(path) -%}
    {#- The greedy prefix finds the last date, so a file's own name wins over its folder's. -#}
    {%- set written = tideline.extracted(path, '^(?:.*\\D)?((?:19|2\\d)\\d\\d(?:-\\d\\d-\\d\\d|\\d{4}))(?:\\D|$)') -%}
    {{ tideline.parsed_time("replace(" ~ written ~ ", '-', '')", '%Y%m%d') }}::date
{%- endmacro %}
