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
        onsets.recent_views,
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
        case
            when following_days.rule = 'cities'
                then coalesce(region_days.view_count, 0) / nullif(regions.usual_views, 0)
            else coalesce(usual_days.view_count, 0) / following_days.recent_views
        end / nullif(following_days.weekday_level, 0) as view_level,
        coalesce(country_days.coverage, world_days.coverage, 0) as coverage
    from following_days
    left join usual_days using (day, country_code)
    left join country_days using (day, country_code)
    left join world_days using (day)
    left join regions using (onset_day, country_code)
    left join region_days using (onset_day, day, country_code)
    where day <= (select max(newest.day) from world_days as newest)
),

lasting_days as (
    select * from levels
    qualify not bool_or(
        day > onset_day and coverage > 0
        and coalesce(view_level > {{ var('outage_recovery_level') }} * coverage, true)
    ) over (partition by country_code, onset_day order by day)
)

select
    day,
    country_code,
    min(onset_day) as onset_day,
    case
        when bool_or(rule = 'collapse') then 'collapse'
        when bool_or(rule = 'cities') then 'cities'
        when bool_or(rule = 'weeks') then 'weeks'
        else 'hours'
    end as rule,
    min_by(recent_views * weekday_level, onset_day) as usual_views
from lasting_days
group by day, country_code
