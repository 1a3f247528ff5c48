{% macro country_label(name, code) -%}
    if({{ name }} = {{ code }}, {{ code }}, {{ name }} || ' (' || {{ code }} || ')')
{%- endmacro %}
