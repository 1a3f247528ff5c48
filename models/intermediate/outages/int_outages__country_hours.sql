{% set the = outage_constants() %}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day', 'versions': 'int_outages__usual_days'}
) }}

with

usual_days as (
    select * from {{ ref('int_outages__usual_days') }}
    where {{ is_stale('day', days_before=the.pattern_days) }}
),

hour_rows as (
    select * from {{ ref('int_pageviews__country_views') }}
    where hour is not null and {{ is_stale('day', days_before=the.pattern_days) }}
),

hours_seen as (
    select distinct
        day,
        hour
    from hour_rows
),

-- A country with views but no hours has daily data. One with no views has 24 empty hours.
hourly_days as (
    select usual_days.* from usual_days
    semi join hour_rows using (day, country_code)
    union all
    select usual_days.* from usual_days
    semi join hours_seen using (day)
    where usual_days.view_count = 0
),

clock as (
    select {{ integers(0, 23) }} as hour
),

grid as (
    select
        day,
        hour,
        country_code,
        {{ day_number('day') }} as day_number,
        hourly_days.recent_views,
        hourly_days.pattern_views,
        -- An hour with no row for any country is missing data.
        case when hours_seen.day is not null then coalesce(hour_rows.view_count, 0) end
            as view_count
    from hourly_days
    cross join clock
    left join hours_seen using (day, hour)
    left join hour_rows using (day, hour, country_code)
),

usual_hours as (
    select
        *,
        recent_views * {{ quantile('view_count / pattern_views', 0.5) }} over same_weekday
            as usual_views
    from grid
    window same_weekday as (
        partition by country_code, hour, day_number % 7
        {{ past_days('day_number', the.pattern_days, wanted=is_stale('day')) }}  -- noqa: PRS
    )
)

select
    day,
    hour,
    country_code,
    view_count,
    usual_views,
    usual_views * {{ world_level('view_count', 'usual_views', 'day, hour') }} as expected_views
from usual_hours
where {{ is_stale('day') }}
