{% macro record_hash(values) -%}
    {#- JSON keeps the values apart, and null apart from empty text. -#}
    {{ tideline.md5_integer(tideline.spelled(
        'json_array(' ~ values | join(', ') ~ ')::string',
        spark='to_json(array((' ~ values | join(')::variant, (') ~ ')::variant))'
    )) }}
{%- endmacro %}
