{% macro dump_snapshots(days, change_counts) -%}
{%- do config(materialized='view', meta={'dump_role': 'snapshots'}) -%}
with

totals as (
    select
        days.snapshot_date,
        sum(if(counts.change = 'inserted', counts.record_count, 0))::bigint as inserted,
        sum(if({{ tideline.without_fields('counts.changed_fields', 'days.ignored_fields') }} != '', counts.record_count, 0))::bigint
            as updated,
        sum(if(counts.change = 'removed', counts.record_count, 0))::bigint as removed
    from {{ change_counts }} as counts
    inner join {{ days }} as days on counts.snapshot_date = days.snapshot_date and counts.comparison = days.comparison
    group by days.snapshot_date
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
    days.is_newest,
    days.is_kept
from {{ days }} as days
left join totals on days.snapshot_date = totals.snapshot_date
{%- endmacro %}
