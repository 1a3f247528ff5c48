{% macro is_one_of(column, values) -%}
    {%- if values -%}
        {{ column }} in ('{{ values | map('replace', "'", "''") | join("', '") }}')
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}
