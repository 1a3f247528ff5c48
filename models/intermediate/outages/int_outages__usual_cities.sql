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

country_periods as {{ materialized() }} (
    select
        day,
        first_hour,
        hour_count,
        country_code,
        sum(view_count)::bigint as country_views,
        count(subdivision) > count(*) / 2 as has_subdivisions
    from city_periods
    group by day, first_hour, hour_count, country_code
),

periods_seen as (
    select distinct
        day,
        {{ day_number('day') }} as day_number,
        first_hour,
        hour_count
    from country_periods
),

countries_seen as (
    select distinct country_code from country_periods
),

-- Cities go by name alone until their whole baseline has subdivisions, so that none loses its past.
namings as {{ materialized() }} (
    select
        day,
        country_code,
        coalesce(bool_and(country_periods.has_subdivisions) over (
            partition by country_code order by periods_seen.day_number
            range between {{ the.recent_days }} preceding and current row
        ), false) as is_by_subdivision
    from periods_seen
    cross join countries_seen
    left join country_periods using (day, first_hour, hour_count, country_code)
    where hour_count = 24
),

wanted_namings as (
    select distinct
        country_code,
        is_by_subdivision
    from namings
    where {{ is_stale('day') }}
),

counts as {{ materialized() }} (
    select
        day,
        first_hour,
        hour_count,
        country_code,
        wanted_namings.is_by_subdivision,
        coalesce(case when wanted_namings.is_by_subdivision then city_periods.subdivision end, '')
            as subdivision,
        city_periods.city,
        sum(city_periods.view_count)::bigint as view_count,
        sum(city_periods.view_count) / max(country_periods.country_views) as view_share
    from city_periods
    inner join wanted_namings using (country_code)
    inner join country_periods using (day, first_hour, hour_count, country_code)
    group by all
),

-- A number stands for each city and period, since sorting by their names is slow.
series as {{ materialized() }} (
    select
        first_hour,
        hour_count,
        country_code,
        is_by_subdivision,
        subdivision,
        city,
        row_number() over (
            order by country_code, first_hour, hour_count, is_by_subdivision, subdivision, city
        ) as series_number
    from counts
    group by first_hour, hour_count, country_code, is_by_subdivision, subdivision, city
    having hour_count = 24 or max(view_share) >= {{ the.large_city_share }}
),

grid as (
    select
        series.series_number,
        day,
        periods_seen.day_number,
        coalesce(counts.view_count, 0) as view_count,
        coalesce(counts.view_share, 0) as view_share
    from series
    inner join periods_seen using (first_hour, hour_count)
    left join counts
        using (day, first_hour, hour_count, country_code, is_by_subdivision, subdivision, city)
),

-- Noise is taken from day-to-day steps of a city against the rest of its country, in which a
-- holiday cancels and a lasting change counts once.
steps as (
    select
        *,
        lag(view_share) over (partition by series_number order by day_number) as share_before,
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
        series_number,
        day,
        view_count,
        {{ quantile('view_count', 0.5) }} over recent as usual_views,
        -- Normal noise makes steps of 1.13 standard deviations. A step of over 1 is an event.
        avg(case when step > 1 then 1 else step end) over recent / 1.13 as deviation,
        greatest(view_share, max(view_share) over recent) as top_share
    from steps
    window recent as (
        partition by series_number
        {{ past_days(the.recent_days, wanted=is_stale('day')) }}  -- noqa: PRS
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
inner join series using (series_number)
semi join namings using (day, country_code, is_by_subdivision)
where
    {{ is_stale('day') }}
    and (baselines.usual_views > 0 or baselines.view_count > 0)
    and (series.hour_count = 24 or baselines.top_share >= {{ the.large_city_share }})
