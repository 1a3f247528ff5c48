{% set the = outage_constants() %}
{% set dark_level = var('outage_dark_city_level') %}
{% set recovery_level = var('outage_recovery_level') %}
{% set collapse_level = the.collapse_margin * (1 - var('outage_deepest_holiday')) %}
{{ config(
    materialized='incremental_partitions',
    meta={
        'partition_by': 'day',
        'versions': 'int_outages__usual_cities',
        'settings': [dark_level, recovery_level, collapse_level, var('outage_min_dark_share')],
    }
) }}

with

cities as {{ not_materialized() }} (
    select
        *,
        view_count / nullif(usual_views, 0) as view_level
    from {{ ref('int_outages__usual_cities') }}
    where {{ is_stale('day', days_before=the.news_days) }}
),

-- A city weighs the root of its size: a village is noisy, and a capital must not outvote the rest.
-- Unknown is no place. It holds readers from everywhere, and empties when geolocation improves.
working_cities as (
    select
        *,
        sum(sqrt(usual_views)) over (
            partition by day, first_hour, hour_count, country_code order by view_level
        ) / sum(sqrt(usual_views)) over (
            partition by day, first_hour, hour_count, country_code
        ) as level_rank
    from cities
    where city != 'Unknown' and view_level >= {{ collapse_level }}
),

country_totals as (
    select
        day,
        first_hour,
        hour_count,
        country_code,
        sum(usual_views) as usual_views,
        sum(view_count) / nullif(sum(usual_views), 0) as view_level
    from cities
    group by day, first_hour, hour_count, country_code
),

-- What the country's healthy cities did, which takes out the weekday and a holiday. A rise that
-- the total does not share is traffic that they took from other cities.
healthy_levels as (
    select
        day,
        first_hour,
        hour_count,
        country_code,
        max(country_totals.usual_views) as country_usual_views,
        least(min(working_cities.view_level), greatest(1, max(country_totals.view_level)))
            as healthy_level
    from working_cities
    inner join country_totals using (day, first_hour, hour_count, country_code)
    where working_cities.level_rank >= {{ the.healthy_rank }}
    group by day, first_hour, hour_count, country_code
),

scores as (
    select
        cities.*,
        healthy_levels.healthy_level,
        cities.usual_views * healthy_levels.healthy_level as healthy_views,
        (healthy_views - cities.view_count)
        / (healthy_levels.country_usual_views * healthy_levels.healthy_level) as lost_share,
        -- That other cities have risen does not make this one dark.
        least(cities.usual_views, healthy_views) as expected_views,
        {{ shortfall_score('cities.view_count', 'expected_views', 'cities.deviation') }}
            as fall_score,
        {{ shortfall_score('healthy_views', 'cities.view_count', 'cities.deviation') }}
            as rise_score
    from cities
    inner join healthy_levels using (day, first_hour, hour_count, country_code)
),

changes as {{ materialized() }} (
    select * from scores
    where
        rise_score > {{ the.unusual_score }}
        or fall_score > {{ the.unusual_score }}
        and view_count < {{ recovery_level }} * expected_views
),

earlier as (
    select
        day + {{ the.news_days }} as day,
        first_hour,
        hour_count,
        country_code,
        subdivision,
        city,
        lost_share
    from changes
),

-- Every city has its periods here, even if it was small before a bot came.
past as (
    select
        day,
        first_hour,
        hour_count,
        country_code,
        coalesce(subdivision, '') as subdivision,
        city,
        view_count
    from {{ ref('int_pageviews__city_periods') }}
    where {{ is_stale('day', days_before=the.long_run_days) }}
),

long_runs as (
    select
        changes.day,
        first_hour,
        hour_count,
        country_code,
        subdivision,
        city,
        {{ quantile('past.view_count', the.long_run_rank) }} as long_run_views
    from changes
    inner join past using (first_hour, hour_count, country_code, subdivision, city)
    where
        changes.lost_share > 0
        and past.day between changes.day - {{ the.long_run_days }} and changes.day - 1
    group by all
)

select
    day,
    first_hour,
    hour_count,
    country_code,
    subdivision,
    city,
    changes.lost_share,
    coalesce(earlier.lost_share, 0) as earlier_lost_share,
    changes.fall_score,
    case
        when changes.usual_views = 0 then 'appeared'
        when changes.lost_share < 0 then 'risen'
        -- A city that is only back at its old level has lost a bot, not its connection. One
        -- that was too small to matter before the bot is too noisy to tell, and is taken for such.
        when
            long_runs.long_run_views < {{ recovery_level }} * changes.usual_views
            and (
                changes.view_count > {{ dark_level }} * changes.healthy_level
                * long_runs.long_run_views
                or changes.lost_share * long_runs.long_run_views / changes.usual_views
                < {{ var('outage_min_dark_share') }}
            )
            then 'lost a bot'
        when
            changes.view_count < {{ dark_level }} * changes.expected_views
            and earlier_lost_share < changes.lost_share / 2
            and city != 'Unknown'
            then 'went dark'
        else 'fallen'
    end as change
from changes
left join earlier using (day, first_hour, hour_count, country_code, subdivision, city)
left join long_runs using (day, first_hour, hour_count, country_code, subdivision, city)
