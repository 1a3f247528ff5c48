{% macro dump_versions(records) -%}
{%- do config(materialized='incremental_versions', meta={'dump_role': 'versions'}) -%}
{%- if not execute %}{{ return('') }}{% endif -%}
{%- set dump = tideline.declaration(records) -%}
{%- set valid_from, valid_to = dump.own.valid_from, dump.own.valid_to -%}
{%- set columns = tideline.dump_books('version_columns', this) -%}
{%- set names = columns | map(attribute='inner') | list -%}
{%- set key = dump.key | map(attribute='stored') | list -%}
{%- set counted = columns | selectattr('counts') | map(attribute='inner') | list -%}
-- A build runs this for each day that is new, changed or withdrawn. For each key whose record on
-- that day is not the stored one, it gives the versions around that day as they are to be.

with

step as (
    select pending.snapshot_date as day, min(later.snapshot_date) as next_day, max(days.reading_id) as reading_id
    from {{ tideline.built_partitions(this) }} as pending
    left join {{ tideline.built_partitions(this) }} as later
        on pending.snapshot_date < later.snapshot_date and later.version != 'missing'
    left join {{ tideline.dump_table(records, 'accepted_days') }} as days on pending.snapshot_date = days.snapshot_date
    where pending.version = 'pending'
    group by pending.snapshot_date
),

{% for name, remark, holds in [
    ('before_the_day', 'just before the day', 'stored.{0} < step.day and coalesce(stored.{1} >= step.day, true)'),
    ('on_the_day', 'on the day', 'stored.{0} <= step.day and coalesce(stored.{1} > step.day, true)'),
    ('on_the_next_day', 'on the next day', 'stored.{0} <= step.next_day and coalesce(stored.{1} > step.next_day, true)'),
] -%}
-- The stored versions that hold {{ remark }}.
{{ name }} as {{ tideline.not_materialized() }} (
    select
        {%- for column in columns %}
        stored.{{ column.name }} as {{ column.inner }},
        {%- endfor %}
        stored.{{ valid_from }} as valid_from,
        stored.{{ valid_to }} as valid_to
    from {{ this }} as stored
    inner join step on {{ holds.format(valid_from, valid_to) }}
),

{% endfor -%}
-- The day's records. A withdrawn day has those of the day before.
wanted as (
    select
        {%- for column in columns %}
        {{ column.value }} as {{ column.inner }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ tideline.dump_table(records, 'records') }} as records
    inner join (
        select lists.* from {{ tideline.dump_table(records, 'lists') }} as lists inner join step using (reading_id)
    ) as list on {{ tideline.is_listed('records.record_id') }}
    union all
    select {{ names | join(', ') }} from before_the_day where (select max(reading_id) from step) is null
),

changed as (
    select
        {%- for name in names %}
        {{ name if name in key else 'wanted.' ~ name }},
        {%- endfor %}
        wanted.{{ key[0] }} is not null as has_record
    from on_the_day
    full join wanted using ({{ key | join(', ') }})
    where not ({{ tideline.are_alike('on_the_day', 'wanted', key + counted) }})
),

-- A record that equals its neighbour is one version with it.
joined as (
    select
        changed.*,
        step.day,
        step.next_day,
        changed.has_record and {{ tideline.are_alike('changed', 'earlier', key + counted) }} as joins_earlier,
        changed.has_record and {{ tideline.are_alike('changed', 'later', key + counted) }} as joins_later,
        if(joins_later, later.valid_to, step.next_day) as record_ends
    from changed
    cross join step
    left join before_the_day as earlier using ({{ key | join(', ') }})
    left join on_the_next_day as later using ({{ key | join(', ') }})
),

versions as (
    select earlier.{{ names | join(', earlier.') }}, earlier.valid_from, if(joins_earlier, record_ends, day) as valid_to
    from before_the_day as earlier
    inner join joined using ({{ key | join(', ') }})
    union all
    -- A row with no valid_from is not stored. It names a key whose versions are only to go.
    select {{ names | join(', ') }}, if(has_record and not joins_earlier, day, null), record_ends
    from joined
    union all
    select later.{{ names | join(', later.') }}, next_day, later.valid_to
    from on_the_next_day as later
    inner join joined using ({{ key | join(', ') }})
    where not joins_later
)

select
    {%- for column in columns %}
    {{ column.inner }} as {{ column.name }},
    {%- endfor %}
    valid_from as {{ valid_from }},
    valid_to as {{ valid_to }}
from versions
{%- endmacro %}
