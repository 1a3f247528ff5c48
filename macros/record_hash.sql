{% macro record_hash(values) -%}
    {#- JSON keeps the values apart, and null apart from empty text. -#}
    {{ tideline.md5_integer(tideline.json_array_of(values)) }}
{%- endmacro %}
