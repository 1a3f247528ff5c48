{% macro set_members(records, set_column, member, member_type='text') -%}
with

sets as (
    select distinct {{ set_column }} as canonical_set
    from {{ records }}
    where {{ set_column }} is not null
),

parsed as (
    select
        {{ tideline.set_id('canonical_set') }} as set_id,
        from_json(canonical_set, '{{ tojson(tideline.json_structure_of([member_type])) }}') as members
    from sets
)

select
    set_id as {{ set_column }}_id,
    generate_subscripts(members, 1)::integer as position,
    unnest(members) as {{ member }}
from parsed
{%- endmacro %}
