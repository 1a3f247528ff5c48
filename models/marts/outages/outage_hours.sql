with

-- A week of the alarm at most: after that, an outage begins to lower its own hours' expectations.
hours as (
    select
        hours.*,
        alarms.first_day
    from {{ ref('int_outages__country_hours') }} as hours
    inner join {{ ref('outage_alarms') }} as alarms
        on
            hours.country_code = alarms.country_code
            and hours.day between alarms.first_low_day - 1 and alarms.first_day + 6
            and hours.day <= alarms.last_day + 1
)

-- The hours share out the day's expected views, which an outage holds at their earlier level.
select
    day,
    hours.hour::integer as hour,
    country_code,
    hours.first_day,
    hours.view_count,
    signals.expected_views * hours.expected_views
    / nullif(sum(hours.expected_views) over (partition by day, country_code, hours.first_day), 0)
        as expected_views
from hours
inner join {{ ref('outage_signals') }} as signals using (day, country_code)
