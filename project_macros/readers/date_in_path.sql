{% macro date_in_path(path) -%}
    {#- The greedy prefix finds the last date, so a file's own name wins over its folder's. -#}
    {%- set written = extracted(path, '^(?:.*\\D)?((?:19|2\\d)\\d\\d(?:-\\d\\d-\\d\\d|\\d{4}))(?:\\D|$)') -%}
    {{ parsed_time("replace(" ~ written ~ ", '-', '')", '%Y%m%d') }}::date
{%- endmacro %}
