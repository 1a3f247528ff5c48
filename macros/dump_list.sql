{% macro dump_list(dump, column, member='member') -%}
{%- do config(materialized='table', meta={'dump_list': column}) -%}
{%- if not execute %}{{ return('select * from ' ~ dump) }}{% endif -%}
{%- set lists = tideline.declaration(dump).lists -%}
{%- set field = lists | selectattr('column', 'eq', column) | first -%}
{%- if not field -%}
    {%- do exceptions.raise_compiler_error(
        dump.identifier ~ " declares no list " ~ column ~ ". Its lists are: " ~ lists | map(attribute='column') | join(', ') ~ "."
    ) -%}
{%- endif -%}
{%- set is_object = field.type[0] is mapping -%}
{%- set members = field.type[0] if is_object else {member: field.type[0]} -%}
with

sets as (
    select {{ field.quoted }} as canonical_set from {{ dump }}
),

members as (
    {{ tideline.set_members('sets', 'canonical_set', member='member', member_type=field.type[0]) }}
)

select
    canonical_set_id as {{ tideline.quoted_name(field.compared) }},
    position as {{ field.position_column(member) }}
    {%- for name, type in members.items() %},
    {%- set value = 'member.' ~ tideline.quoted_name(name) if is_object else 'member' %}
    {{ value if type is string else tideline.json_of(value) }} as {{ tideline.quoted_name(name) }}
    {%- endfor %}
from members
{%- endmacro %}
