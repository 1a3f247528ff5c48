{% macro canonical_set(list, member_type='text') -%}
    nullif(to_json({{ tideline.canonical_value(list, [member_type]) }})::text, '[]')
{%- endmacro %}
