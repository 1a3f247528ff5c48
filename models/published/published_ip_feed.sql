with

kept_days as (
    select
        snapshot_date,
        is_newest,
        content as version
    from {{ ref('int_ip_feed__snapshots') }}
    where is_kept
),

newest_day as (
    select * from kept_days
    where is_newest
),

compared_days as (
    select * from {{ built_partitions(ref('int_ip_feed__changes')) }}
    where snapshot_date in (select kept_days.snapshot_date from kept_days)
)

{{ mart_parts(ref('ip_history'), by='snapshot_date', versions='kept_days') }}
union all
{{ mart_parts(
    ref('ip_records'), by='snapshot_date', versions='newest_day', files_of=ref('ip_history')
) }}
union all
{{ mart_parts(ref('ip_changes'), by='snapshot_date', versions='compared_days') }}
union all
{{ whole_marts([
    ref('ip_snapshots'), ref('ip_field_changes'), ref('ip_proxies'), ref('ip_behaviors'),
    ref('ip_client_types'), ref('ip_services'), ref('ip_risks'), ref('ip_ai_types'),
    ref('ip_tunnels'),
]) }}
