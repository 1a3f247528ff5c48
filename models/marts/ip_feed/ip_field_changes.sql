with

updates as (
    select
        counts.snapshot_date,
        counts.changed_fields,
        counts.record_count,
        dumps.ignored_fields
    from {{ ref('int_ip_feed__change_counts') }} as counts
    inner join {{ ref('stg_ip_feed__days') }} as dumps
        on counts.snapshot_date = dumps.snapshot_date and counts.comparison = dumps.comparison
    where counts.changed_fields != ''
),

by_field as (
    select
        *,
        {{ unnested(split_text('changed_fields', ',')) }} as field
    from updates
),

field_counts as (
    select
        snapshot_date,
        field,
        sum(record_count)::bigint as changed_count,
        sum(if(changed_fields = field, record_count, 0))::bigint as changed_alone_count,
        array_contains({{ split_text('ignored_fields', ',') }}, field) as is_ignored
    from by_field
    group by snapshot_date, field, ignored_fields
)

select
    field_counts.snapshot_date,
    field_counts.field,
    field_counts.changed_count,
    field_counts.changed_alone_count,
    field_counts.changed_count / (snapshots.updated + snapshots.unchanged) as changed_share,
    field_counts.is_ignored
from field_counts
inner join {{ ref('ip_snapshots') }} as snapshots
    on field_counts.snapshot_date = snapshots.snapshot_date
