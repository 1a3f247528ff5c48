{{ config(materialized='table') }}

with

usual_days as (
    select * from {{ ref('int_outages__usual_days') }}
),

country_days as (
    select * from {{ ref('int_outages__country_days') }}
),

-- Until a later day has come, missing rows may be a late file.
onsets as {{ materialized() }} (
    select * from {{ ref('int_outages__onsets') }}
    where
        day < (select max(country_days.day) from country_days)
        or not (ends_early or may_be_incomplete)
),

-- A country that has been dark for months has no rows of its own any more.
world_days as (
    select
        day,
        avg(coverage) as coverage
    from country_days
    group by day
),

dark_cities as {{ materialized() }} (
    select dark_cities.*
    from {{ ref('int_outages__dark_cities') }} as dark_cities
    inner join onsets using (day, country_code)
    where onsets.rule = 'cities'
),

regions as (
    select
        day as onset_day,
        country_code,
        sum(usual_views) as usual_views
    from dark_cities
    group by day, country_code
),

-- A city is still itself when the data gains or loses its subdivisions.
region_days as (
    select
        dark_cities.day as onset_day,
        later.day,
        later.country_code,
        sum(later.view_count) as view_count
    from dark_cities
    inner join {{ ref('int_outages__usual_cities') }} as later
        on dark_cities.country_code = later.country_code and dark_cities.city = later.city
    where
        later.hour_count = 24
        and later.day between dark_cities.day + 1 and dark_cities.day + {{ var('outage_max_days') }}
        and (dark_cities.subdivision in (later.subdivision, '') or later.subdivision = '')
    group by dark_cities.day, later.day, later.country_code
),

lengths as (
    select {{ integers(0, var('outage_max_days') ~ ' - 1') }} as days_after
),

-- Every later day is held to the week up to the onset, so an outage is never its own baseline.
following_days as (
    select
        onsets.day as onset_day,
        onsets.day + lengths.days_after as day,
        onsets.country_code,
        onsets.rule,
        onsets.first_low_day,
        onsets.recent_views,
        onsets.view_deviation,
        lengths.days_after,
        coalesce(week_before.weekday_level, 1) as weekday_level
    from onsets
    cross join lengths
    left join usual_days as week_before
        on
            onsets.country_code = week_before.country_code
            and onsets.day + (lengths.days_after + 6) % 7 - 6 = week_before.day
    -- An outage of hours is over by the next day, unless that is an onset too.
    where onsets.rule != 'hours' or lengths.days_after = 0
),

levels as (
    select
        following_days.*,
        following_days.weekday_level * coalesce(country_days.coverage, world_days.coverage, 0)
            as expected_level,
        coalesce(usual_days.view_count, 0)
        / nullif(following_days.recent_views * expected_level, 0) as country_level,
        coalesce(region_days.view_count, 0) / nullif(regions.usual_views * expected_level, 0)
            as region_level,
        (1 - region_level) * regions.usual_views / following_days.recent_views as dark_share
    from following_days
    left join usual_days using (day, country_code)
    left join country_days using (day, country_code)
    left join world_days using (day)
    left join regions using (onset_day, country_code)
    left join region_days using (onset_day, day, country_code)
    where day <= (select max(newest.day) from world_days as newest)
),

recoveries as (
    select
        *,
        if(rule = 'cities', region_level, country_level) > {{ var('outage_recovery_level') }}
        -- Cities whose traffic the country goes on not to miss were relabelled after all.
        or {{ quantile('country_level + dark_share / 2', 0.5) }} over so_far
        > 1 + {{ outage_constants().range_score }} * view_deviation / sqrt(1 + days_after)
            as has_recovered
    from levels
    window so_far as (partition by country_code, onset_day order by day)
),

lasting_days as (
    select * from recoveries
    qualify not bool_or(days_after > 0 and has_recovered is true) over (
        partition by country_code, onset_day order by day
    )
)

select
    day,
    country_code,
    min(onset_day) as onset_day,
    min_by(first_low_day, onset_day) as first_low_day,
    case
        when bool_or(rule = 'collapse') then 'collapse'
        when bool_or(rule = 'cities') then 'cities'
        when bool_or(rule = 'weeks') then 'weeks'
        else 'hours'
    end as rule,
    min_by(recent_views * weekday_level, onset_day) as usual_views
from lasting_days
group by day, country_code
