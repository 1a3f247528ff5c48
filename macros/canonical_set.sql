{% macro canonical_set(list, member_type='text') -%}
    {{ tideline.canonical_list(list, [member_type], all_sets=true) }}
{%- endmacro %}
