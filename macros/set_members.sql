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
        {{ tideline.typed_json('canonical_set', [member_type]) }} as members
    from sets
)

select
    set_id as {{ set_column }}_id,
    {{ tideline.each_item('members', position='position', value=member) }}
from parsed
{%- endmacro %}
