{% macro dump_list(dump, column, member='member') -%}
{%- do config(materialized='table', meta={'dump_list': column}) -%}
{%- if not execute %}{{ return('select * from ' ~ dump) }}{% endif -%}
{%- set node = tideline.dump_behind(model) -%}
{%- set lists = node.config.meta.dump.fields | selectattr('is_list') | list -%}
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
    {% if (dump.schema, dump.identifier) == (node.schema, node.alias) -%}
    select {{ field.stored }} as canonical_set from {{ tideline.dump_table(dump, 'sets') }}
    {%- else -%}
    select {{ tideline.quoted_name(column) }} as canonical_set from {{ dump }}
    {%- endif %}
),

members as (
    {{ tideline.set_members('sets', 'canonical_set', member='member', member_type=field.type[0]) }}
)

select
    canonical_set_id as {{ tideline.quoted_name(field.compared) }},
    position as {{ tideline.own_name('position', members) }}
    {%- for name, type in members.items() %},
    {%- set value = 'member.' ~ tideline.quoted_name(name) if is_object else 'member' %}
    {{ value if type is string else tideline.json_of(value) }} as {{ tideline.quoted_name(name) }}
    {%- endfor %}
from members
{%- endmacro %}
