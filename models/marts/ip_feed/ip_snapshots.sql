{{ config(meta={'dump_role': 'snapshots'}) }}

with

days as (
    select * from {{ ref('stg_ip_feed__days') }}
),

counts as (
    select
        counts.snapshot_date,
        counts.change,
        counts.record_count,
        {{ without_fields('counts.changed_fields', 'days.ignored_fields') }} as changed_fields
    from {{ ref('int_ip_feed__change_counts') }} as counts
    inner join days
        on counts.snapshot_date = days.snapshot_date and counts.comparison = days.comparison
),

totals as (
    select
        snapshot_date,
        sum(if(change = 'inserted', record_count, 0))::bigint as inserted,
        sum(if(changed_fields != '', record_count, 0))::bigint as updated,
        sum(if(change = 'removed', record_count, 0))::bigint as removed
    from counts
    group by snapshot_date
)

-- A day whose neighbour changed after both were pruned and deleted has no counts that still hold.
select
    days.snapshot_date,
    days.previous_date,
    days.record_count,
    totals.inserted,
    totals.updated,
    totals.removed,
    days.record_count - totals.inserted - totals.updated as unchanged,
    days.is_kept
from days
left join totals on days.snapshot_date = totals.snapshot_date
