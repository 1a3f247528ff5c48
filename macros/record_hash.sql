{% macro record_hash(values, by_name={}) -%}
    {#- JSON keeps the values apart, and null apart from empty text. -#}
    {%- set pieces = [tideline.json_array_of(values) if values else "''"] -%}
    {#- These enter with their name and length, and only where they have a value. -#}
    {%- for name, value in by_name | dictsort(case_sensitive=true) -%}
        {%- set text = '(' ~ value ~ ')::string' -%}
        {%- do pieces.append(tideline.text_literal(tojson(name)) ~ ' || length(' ~ text ~ ") || ':' || " ~ text) -%}
    {%- endfor -%}
    {{ tideline.md5_integer("concat_ws('',\n            " ~ pieces | join(',\n            ') ~ '\n        )' if by_name else pieces[0]) }}
{%- endmacro %}
