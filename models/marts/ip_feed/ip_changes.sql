{{ config(materialized='view') }}

with

changes as (
    select * from {{ ref('int_ip_feed__changes') }}
),

kept_days as (
    select snapshot_date from {{ ref('int_ip_feed__snapshots') }}
    where is_kept
),

counted as (
    select
        snapshot_date,
        ip,
        change,
        {{ counted_fields('changed_fields') }} as changed_fields
    from changes
    where snapshot_date in (select kept_days.snapshot_date from kept_days)
)

select * from counted
where change != 'updated' or changed_fields != ''
