{{ config(materialized='view') }}

with

logged as (
    {{ plugin_log(source('tideline', 'alert_checks')) }}
),

checks as (
    select
        source_name,
        max(newest_day) as newest_day,
        max(checked_at)::timestamp as checked_at
    from logged
    group by source_name
),

limits as (
    {{ freshness_limits() }}
)

select
    limits.source_name,
    checks.newest_day,
    case
        when checks.newest_day is not null
            then least((checks.newest_day + 1)::timestamp, checks.checked_at)
    end as newest_data_at,
    checks.checked_at,
    limits.warn_after_hours,
    limits.error_after_hours
from limits
left join checks on limits.source_name = checks.source_name
