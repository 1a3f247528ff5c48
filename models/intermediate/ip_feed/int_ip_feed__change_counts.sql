{{ config(
    materialized='incremental_partitions',
    meta={
        'partition_by': 'snapshot_date',
        'versions': 'stg_ip_feed__days',
        'dump_role': 'change_counts',
    }
) }}

with

days as (
    select * from {{ ref('stg_ip_feed__days') }}
    where {{ is_stale('snapshot_date') }}
),

counts as (
    select
        snapshot_date,
        change,
        changed_fields,
        count(*) as record_count
    from {{ ref('int_ip_feed__changes') }}
    where {{ is_stale('snapshot_date') }}
    group by snapshot_date, change, changed_fields
)

-- A day on which nothing changed has one row, to say that it was compared.
select
    days.snapshot_date,
    counts.change,
    counts.changed_fields,
    coalesce(counts.record_count, 0) as record_count,
    days.comparison
from days
left join counts on days.snapshot_date = counts.snapshot_date
