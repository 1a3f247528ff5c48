with

change_counts as (
    select * from {{ ref('int_ip_feed__change_counts') }}
    where change = 'updated'
),

snapshots as (
    select * from {{ ref('ip_snapshots') }}
    where inserted is not null
),

by_field as (
    select
        snapshot_date,
        changed_fields,
        address_count,
        {{ unnested(split_text('changed_fields', ',')) }} as field
    from change_counts
),

totals as (
    select
        snapshot_date,
        field,
        sum(address_count)::bigint as changed_count,
        sum(if(changed_fields = field, address_count, 0))::bigint as changed_alone_count
    from by_field
    group by snapshot_date, field
)

select
    totals.snapshot_date,
    totals.field,
    totals.changed_count,
    totals.changed_alone_count,
    totals.changed_count / (snapshots.updated + snapshots.unchanged) as changed_share,
    {{ counted_fields('totals.field') }} = '' as is_ignored
from totals
inner join snapshots on totals.snapshot_date = snapshots.snapshot_date
