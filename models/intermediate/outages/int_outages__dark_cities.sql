{% set days = stale_partitions('day', 'int_outages__day_versions') %}
{% set dark_level = var('outage_dark_city_level') %}

with

city_days as {{ not_materialized() }} (
    select
        *,
        {{ day_number('day') }} as day_number
    from {{ ref('int_pageviews__city_days') }}
    where {{ in_days(days, days_before=84) }}
),

recent as (
    select * from city_days
    where {{ in_days(days, days_before=15) }}
),

days_seen as (
    select
        day,
        {{ day_number('day') }} as day_number,
        lag(day) over (order by day) = day - 1 as follows_data
    from {{ ref('int_outages__day_versions') }}
    where {{ in_days(days, days_before=15) }}
),

cities_seen as (
    select distinct
        country_code,
        city
    from recent
),

grid as (
    select
        day,
        days_seen.day_number,
        days_seen.follows_data,
        country_code,
        city,
        coalesce(recent.view_count, 0) as view_count,
        coalesce(recent.view_share, 0) as view_share,
        recent.dark_part
    from days_seen
    cross join cities_seen
    left join recent using (day, country_code, city)
),

steps as (
    select
        grid.*,
        case when grid.follows_data then coalesce(yesterday.view_share, 0) end as share_before,
        2 * abs(grid.view_share - share_before) / nullif(grid.view_share + share_before, 0) as step
    from grid
    left join recent as yesterday
        on
            grid.country_code = yesterday.country_code
            and grid.city = yesterday.city
            and grid.day_number = yesterday.day_number + 1
),

-- Two weeks, so that the baseline soon follows a relabelling. Noise is taken from day-to-day
-- steps in the city's share, where a holiday cancels and a lasting change counts once.
baselines as (
    select
        *,
        {{ quantile('view_count', 0.5) }} over two_weeks as usual_views,
        coalesce(avg(case when step > 1 then 1 else step end) over two_weeks / 1.13, 1)
            as deviation,
        avg(dark_part) over two_weeks as usual_dark_part,
        max(view_share) over three_days as recent_share
    from steps
    window
        two_weeks as (partition by country_code, city {{ past_days(14, wanted=in_days(days)) }}),
        three_days as (partition by country_code, city {{ past_days(3, wanted=in_days(days)) }})
),

cities as (
    select
        *,
        view_count / nullif(usual_views, 0) as view_level,
        sum(usual_views) over country_day as country_usual_views,
        sum(view_count) over country_day as country_views
    from baselines
    where {{ in_days(days) }} and (usual_views > 0 or view_count > 0)
    window country_day as (partition by day, country_code)
),

sizable_cities as (
    select * from cities
    where usual_views >= greatest(10, 0.002 * country_usual_views)
),

upper_levels as (
    select
        day,
        country_code,
        least(1, greatest(
            {{ quantile('view_level', 0.85) }},
            max(case when usual_views > 0.1 * country_usual_views then view_level else 0 end)
        )) as upper_level
    from sizable_cities
    group by day, country_code
),

-- What the country's working cities did, which takes out the weekday and a holiday.
healthy_levels as (
    select
        day,
        country_code,
        {{ quantile('cities.view_level', 0.5) }} as healthy_level
    from sizable_cities as cities
    inner join upper_levels using (day, country_code)
    where
        cities.view_level >= 0.4 * upper_levels.upper_level
        and coalesce(cities.dark_part, 0) < 0.2
    group by day, country_code
),

expectations as (
    select
        cities.*,
        cities.usual_views * healthy_levels.healthy_level as expected_views,
        cities.usual_views * least(healthy_levels.healthy_level, 1.1) as capped_views,
        healthy_levels.healthy_level
    from cities
    inner join healthy_levels using (day, country_code)
),

judged as (
    select
        *,
        view_count < ({{ dark_level }} + 0.1) * capped_views
        and {{ shortfall_score('view_count', 'capped_views', 'deviation') }} > 3 as is_dark_all_day,
        coalesce(
            dark_part > 0.1 + 5 * usual_dark_part
            and view_count < (1 - dark_part / 2) * capped_views
            and dark_part * capped_views > 100, false
        ) as is_dark_for_hours,
        not is_dark_all_day and not is_dark_for_hours as is_lit,
        view_count - expected_views
        > 2.5 * greatest(deviation * expected_views, sqrt(expected_views)) as has_risen
    from expectations
),

with_gains as (
    select
        *,
        sum(case when has_risen then view_count - expected_views else 0 end) over country_day
            as risen_views,
        sum(case when is_lit then view_count - expected_views end) over country_day
            as surplus_views,
        sqrt(sum(case when is_lit then power(expected_views * deviation, 2) end) over country_day)
            as surplus_deviation
    from judged
    window country_day as (partition by day, country_code)
),

-- Unknown is no place: it empties when geolocation improves.
candidates as (
    select * from with_gains
    where
        city != 'Unknown'
        and (not is_lit or view_level < {{ dark_level }} and usual_views >= 10)
),

long_runs as (
    select
        candidates.day,
        candidates.country_code,
        candidates.city,
        {{ quantile('past.view_count', 0.3) }} as long_run_views
    from candidates
    inner join city_days as past
        on
            candidates.country_code = past.country_code
            and candidates.city = past.city
            and past.day_number between candidates.day_number - 84 and candidates.day_number - 1
    group by candidates.day, candidates.country_code, candidates.city
)

select
    day,
    country_code,
    city,
    candidates.view_count,
    candidates.usual_views,
    candidates.capped_views as expected_views,
    candidates.deviation,
    case
        when candidates.is_dark_all_day then 'all day'
        when candidates.is_dark_for_hours then 'for hours'
        else 'with the country'
    end as darkness,
    candidates.share_before * candidates.country_usual_views
    < {{ dark_level }} * candidates.usual_views as was_dark,
    coalesce(
        candidates.recent_share * candidates.country_usual_views > 0.6 * candidates.usual_views,
        true
    ) as is_recent,
    candidates.country_usual_views * candidates.healthy_level as country_expected_views,
    candidates.risen_views,
    candidates.surplus_views,
    candidates.surplus_deviation
from candidates
inner join long_runs using (day, country_code, city)
-- A city that is only back at its old level has lost a bot, not its connection.
where
    long_runs.long_run_views > 0.6 * candidates.usual_views
    or candidates.view_count < 0.55 * candidates.healthy_level * long_runs.long_run_views
