{{ config(severity='warn') }}

with

days as (
    select
        day,
        count(*) as country_count,
        max(history_days) as history_days,
        max(missing_hour_count) as missing_hour_count,
        max(coverage) as coverage,
        max(day) over () as newest_day
    from {{ ref('outage_signals') }}
    group by day
)

select
    'Pageview data is missing for every country in all or part of '
    || case when count(*) > 1 then count(*) || ' days, the latest being ' else '' end
    || max(day) || '. Those hours raise no alarm; add their files if you have them.'
    || case
        when max(country_count) = 1 then ' With one country alone, a blackout looks the same.'
        else ''
    end as message
from days
where
    (missing_hour_count > 0 or coverage = 0 and day < newest_day)
    and day > newest_day - {{ var('outage_gap_warning_days') }}
having count(*) > 0

union all

select
    'The pageview history is too short for outage alarms: they need '
    || '{{ var("outage_min_history_days") }} earlier days, and there are ' || history_days
    || '.' as message
from days
where day = newest_day and history_days < {{ var('outage_min_history_days') }}
