{% macro record_hash(values) -%}
    {#- JSON keeps the values apart, and null apart from empty text. -#}
    {{ tideline.md5_integer('json_array(' ~ values | join(', ') ~ ')::text') }}
{%- endmacro %}
