{% macro is_json(text) -%}
    {{ spelled('json_valid(' ~ text ~ ')', spark=json_value(text) ~ ' is not null') }}
{%- endmacro %}


{% macro json_field(text, path) -%}
    {{ spelled('json_extract_string', spark='get_json_object') }}({{ text }}, '$.{{ path }}')
{%- endmacro %}
