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
        {%- set members = value if type[0] == 'text' else
            '[' ~ tideline.canonical_value(member, type[0], depth + 1)
            ~ ' for ' ~ member ~ ' in ' ~ value ~ ' if ' ~ member ~ ' is not null]' -%}
        {%- set sorted = 'list_sort(list_distinct(' ~ members ~ '))' -%}
        {{ sorted if depth == 1 else 'coalesce(' ~ sorted ~ ', [])' }}
    {%- endif -%}
{%- endmacro %}
