{% macro canonical_set(list, member_type='text') -%}
    nullif(to_json({{ tideline.canonical_value(list, [member_type]) }})::text, '[]')
{%- endmacro %}


{% macro canonical_value(value, type, depth=1) -%}
    {%- if type == 'number' -%}
        case when {{ value }} = 0 then 0 else {{ value }} end {#- so that -0.0 is 0.0 #}
    {%- elif type is string -%}
        {{ value }}
    {%- elif type is mapping -%}
        {
        {%- for key, key_type in type.items() -%}
            '{{ key }}': {{ tideline.canonical_value(value ~ '."' ~ key ~ '"', key_type, depth) }}
            {{- ', ' if not loop.last -}}
        {%- endfor -%}
        }
    {%- else -%}
        {%- set member = 'member_' ~ depth -%}
        {%- set members = value if type[0] is string else
            '[' ~ tideline.canonical_value(member, type[0], depth + 1) ~ ' for ' ~ member ~ ' in '
            ~ value ~ ' if ' ~ member ~ ' is not null]' -%}
        {%- if depth > 1 -%}
            coalesce(list_sort(list_distinct({{ members }})), [])
        {%- else -%}
            {{ tideline.sorted_members(members) }}
        {%- endif -%}
    {%- endif -%}
{%- endmacro %}


{% macro sorted_members(list) -%}
    list_sort(list_distinct({{ list }}))
{%- endmacro %}
