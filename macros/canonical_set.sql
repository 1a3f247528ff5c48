{% macro canonical_set(list, member_type='text') -%}
    nullif({{ tideline.json_of(tideline.canonical_value(list, [member_type])) }}, '[]')
{%- endmacro %}
