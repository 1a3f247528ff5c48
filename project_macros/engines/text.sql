{% macro extracted(text, pattern) -%}
    regexp_extract({{ text }}, {{ text_literal(pattern) }}, 1)
{%- endmacro %}
