{% macro is_one_of(column, values) -%}
    {%- if values -%}
        {{ column }} in ({{ tideline.text_literals(values) }})
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}
