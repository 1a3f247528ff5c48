with

snapshots as (
    select * from {{ ref('int_ip_feed__snapshots') }}
),

change_counts as (
    select
        *,
        {{ counted_fields('changed_fields') }} != '' as is_counted_update
    from {{ ref('int_ip_feed__change_counts') }}
),

counted_days as (
    select * from {{ built_partitions(ref('int_ip_feed__change_counts')) }}
),

-- A day whose neighbour changed after both were deleted has no counts that still hold.
totals as (
    select
        snapshots.snapshot_date,
        sum(if(change_counts.change = 'inserted', change_counts.address_count, 0)) as inserted,
        sum(if(change_counts.is_counted_update, change_counts.address_count, 0)) as updated,
        sum(if(change_counts.change = 'removed', change_counts.address_count, 0)) as removed
    from snapshots
    inner join counted_days
        on
            snapshots.snapshot_date = counted_days.snapshot_date
            and snapshots.diff_version = counted_days.version
    left join change_counts on snapshots.snapshot_date = change_counts.snapshot_date
    group by snapshots.snapshot_date
)

select
    snapshots.snapshot_date,
    snapshots.previous_date,
    snapshots.record_count,
    totals.inserted::bigint as inserted,
    totals.updated::bigint as updated,
    totals.removed::bigint as removed,
    (snapshots.record_count - totals.inserted - totals.updated)::bigint as unchanged,
    snapshots.is_kept
from snapshots
left join totals on snapshots.snapshot_date = totals.snapshot_date
