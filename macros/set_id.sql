{% macro set_id(canonical_set) -%}
    {{ tideline.md5_integer(canonical_set) }}
{%- endmacro %}
