{% set the = outage_constants() %}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day', 'versions': 'int_pageviews__city_periods', 'settings': [the]}
) }}

with

city_periods as {{ not_materialized() }} (
    select * from {{ ref('int_pageviews__city_periods') }}
    where {{ is_stale('day', days_before=the.recent_days + 1) }}
),

periods_seen as (
    select distinct
        day,
        {{ day_number('day') }} as day_number,
        first_hour,
        hour_count
    from city_periods
),

country_days as (
    select
        day,
        country_code,
        count(subdivision) > count(*) / 2 as has_subdivisions
    from city_periods
    where hour_count = 24
    group by day, country_code
),

-- Cities go by name alone until their whole baseline has subdivisions, so that none loses its past.
namings as {{ materialized() }} (
    select
        today.day,
        past.country_code,
        bool_and(past.has_subdivisions) as is_by_subdivision
    from periods_seen as today
    inner join country_days as past
        on past.day between today.day - {{ the.recent_days }} and today.day
    where today.hour_count = 24 and {{ is_stale('today.day') }}
    group by today.day, past.country_code
),

wanted_namings as (
    select distinct
        country_code,
        is_by_subdivision
    from namings
),

large_cities as {{ materialized() }} (
    select
        day,
        country_code,
        city
    from city_periods
    where hour_count = 24 and view_share >= {{ the.large_city_share }}
),

judged_periods as (
    select * from city_periods
    where
        hour_count = 24
        or country_code || city in (
            select large_cities.country_code || large_cities.city from large_cities
        )
),

-- A number stands for each city and period, since sorting and joining by names is slow.
counts as {{ materialized() }} (
    select
        judged_periods.*,
        wanted_namings.is_by_subdivision,
        coalesce(if(wanted_namings.is_by_subdivision, judged_periods.subdivision, null), '')
            as judged_subdivision,
        {{ spelled('hash', spark='xxhash64') }}(
            judged_periods.first_hour, judged_periods.hour_count, wanted_namings.is_by_subdivision,
            country_code || '/' || judged_subdivision || '/' || judged_periods.city
        ) as series_id
    from judged_periods
    inner join wanted_namings using (country_code)
),

series as {{ materialized() }} (
    select
        series_id,
        any_value(first_hour) as first_hour,
        any_value(hour_count) as hour_count,
        any_value(country_code) as country_code,
        any_value(is_by_subdivision) as is_by_subdivision,
        any_value(judged_subdivision) as subdivision,
        any_value(city) as city
    from counts
    group by series_id
),

grid as (
    select
        series_id,
        day,
        periods_seen.day_number,
        coalesce(sum(counts.view_count), 0)::bigint as view_count,
        coalesce(sum(counts.view_share), 0) as view_share
    from series
    inner join periods_seen using (first_hour, hour_count)
    left join counts using (series_id, day)
    group by series_id, day, periods_seen.day_number
),

-- Noise is taken from day-to-day steps of a city against the rest of its country, in which a
-- holiday cancels and a lasting change counts once.
steps as (
    select
        *,
        lag(view_share) over (partition by series_id order by day_number) as share_before,
        case
            when view_share = share_before then 0
            else
                2 * abs(view_share - share_before)
                / (view_share * (1 - share_before) + share_before * (1 - view_share))
        end as step
    from grid
),

baselines as (
    select
        series_id,
        day,
        view_count,
        {{ quantile('view_count', 0.5) }} over recent as usual_views,
        -- Normal noise makes steps of 1.13 standard deviations. A step of over 1 is an event.
        avg(case when step > 1 then 1 else step end) over recent / 1.13 as deviation
    from steps
    window recent as (
        partition by series_id
        {{ past_days('day_number', the.recent_days, wanted=is_stale('day')) }}  -- noqa: PRS
    )
)

select
    day,
    series.first_hour,
    series.hour_count,
    country_code,
    series.subdivision,
    series.city,
    baselines.view_count,
    baselines.usual_views,
    baselines.deviation
from baselines
inner join series using (series_id)
inner join namings using (day, country_code, is_by_subdivision)
where
    (baselines.usual_views > 0 or baselines.view_count > 0)
    and (series.hour_count = 24 or exists (
        select 1 from large_cities
        where
            large_cities.country_code = series.country_code
            and large_cities.city = series.city
            and large_cities.day between baselines.day - {{ the.recent_days }} and baselines.day
    ))
