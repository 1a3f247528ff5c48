{{ config(materialized='table') }}

with

staged as (
    select
        snapshot_date,
        {{ json_field('version', 'content') }} as content,
        {{ json_field('version', 'is_held') }}::boolean as is_held
    from {{ built_partitions(ref('stg_ip_feed__records')) }}
),

-- A day's records go when it leaves the retention, but its count stays.
earlier_counts as (
    {% if execute and load_relation(this) %}
        select
            earlier.snapshot_date,
            earlier.record_count
        from {{ this }} as earlier
        inner join staged
            on earlier.snapshot_date = staged.snapshot_date and earlier.content = staged.content
        where earlier.record_count is not null
    {% else %}
        select
            null::date as snapshot_date,
            null::bigint as record_count
        where false
    {% endif %}
),

new_counts as (
    select
        snapshot_date,
        count(*) as record_count
    from {{ ref('stg_ip_feed__records') }}
    where
        snapshot_date in (
            select staged.snapshot_date from staged
            except
            select earlier_counts.snapshot_date from earlier_counts
        )
    group by snapshot_date
),

paired as (
    select
        *,
        lag(snapshot_date) over by_date as previous_date,
        is_held and lag(is_held, 1, true) over by_date as can_compare,
        {{ diff_version('snapshot_date', 'content') }} as diff_version,
        row_number() over (order by snapshot_date desc) as recency
    from staged
    window by_date as (order by snapshot_date)
)

select
    paired.snapshot_date,
    paired.previous_date,
    paired.content,
    coalesce(earlier_counts.record_count, new_counts.record_count) as record_count,
    paired.recency = 1 as is_newest,
    paired.is_held and paired.recency <= {{ keep_snapshots() }} as is_kept,
    paired.can_compare,
    paired.diff_version,
    case when paired.can_compare then paired.diff_version else 'not compared' end as version
from paired
left join earlier_counts on paired.snapshot_date = earlier_counts.snapshot_date
left join new_counts on paired.snapshot_date = new_counts.snapshot_date
