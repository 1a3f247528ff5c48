with

country_days as (
    select * from {{ ref('int_outages__country_days') }}
),

onsets as {{ materialized() }} (
    select * from {{ ref('int_outages__onsets') }}
),

days_seen as (
    select
        day,
        avg(coverage) as coverage
    from country_days
    group by day
),

-- A country that has been dark for months has no signals of its own any more.
days as (
    select
        day,
        country_code,
        city_entropy.country_name,
        city_entropy.view_count,
        case when city_entropy.view_count > 0 then city_entropy.entropy end as entropy,
        coalesce(country_days.coverage, days_seen.coverage, 0) as coverage,
        coalesce(country_days.history_days, 0) as history_days,
        coalesce(country_days.dark_hour_count, 0) as dark_hour_count,
        coalesce(day_versions.missing_hour_count, 24) as missing_hour_count,
        country_days.usual_views,
        country_days.view_deviation,
        country_days.usual_entropy,
        country_days.entropy_deviation
    from {{ ref('city_entropy') }} as city_entropy
    left join country_days using (day, country_code)
    left join days_seen using (day)
    left join {{ ref('int_pageviews__day_versions') }} as day_versions using (day)
),

dark_cities as (
    select
        dark_cities.*,
        sum(dark_cities.usual_views) over (partition by day, country_code) as region_usual_views
    from {{ ref('int_outages__dark_cities') }} as dark_cities
    inner join onsets using (day, country_code)
    where onsets.kind = 'cities' and dark_cities.darkness = 'all day' and dark_cities.is_recent
),

regions as (
    select distinct
        day as onset_day,
        country_code,
        region_usual_views
    from dark_cities
),

region_days as (
    select
        dark_cities.day as onset_day,
        later.day,
        later.country_code,
        sum(later.view_count) as view_count
    from dark_cities
    inner join {{ ref('int_pageviews__city_days') }} as later
        on
            dark_cities.country_code = later.country_code
            and dark_cities.city = later.city
            and dark_cities.day < later.day
            and dark_cities.day >= later.day - {{ var('outage_max_days') }}
    group by dark_cities.day, later.day, later.country_code
),

lengths as (
    select {{ integers(0, var('outage_max_days') ~ ' - 1') }} as days_after
),

-- Every later day is held to the week before the onset, so an outage is never its own baseline.
following_days as (
    select
        onsets.day as onset_day,
        onsets.day + lengths.days_after as day,
        onsets.country_code,
        onsets.kind,
        lengths.days_after,
        onsets.usual_views as onset_usual_views,
        coalesce(week_before.usual_views, onsets.usual_views) as usual_views,
        onsets.view_deviation,
        onsets.usual_entropy,
        onsets.entropy_deviation
    from onsets
    cross join lengths
    left join country_days as week_before
        on
            onsets.country_code = week_before.country_code
            and onsets.day + lengths.days_after % 7 - 7 = week_before.day
            and lengths.days_after % 7 > 0
),

recoveries as (
    select
        following_days.*,
        case
            when following_days.kind = 'nationwide' then days.view_count
            else
                coalesce(region_days.view_count, 0) / regions.region_usual_views
                * following_days.onset_usual_views
        end / following_days.usual_views as view_level,
        -- An outage of hours has no level, and is over by the next day.
        following_days.days_after > 0 and (
            view_level is null
            or days.coverage > 0 and view_level > {{ var('outage_recovery_level') }} * days.coverage
        ) as has_recovered
    from following_days
    inner join days using (day, country_code)
    left join regions using (onset_day, country_code)
    left join region_days using (onset_day, day, country_code)
),

lasting_days as (
    select * from recoveries
    qualify not bool_or(has_recovered) over (partition by country_code, onset_day order by day)
),

outage_days as (
    select * from lasting_days
    qualify row_number() over (partition by country_code, day order by onset_day) = 1
),

signals as (
    select
        day,
        country_code,
        days.country_name,
        case
            when days.coverage = 0 then 'no data'
            when outage_days.kind is not null then 'outage'
            when days.history_days < {{ var('outage_min_history_days') }} then 'short history'
            else 'normal'
        end as status,
        outage_days.kind as outage_kind,
        days.view_count,
        coalesce(outage_days.usual_views, days.usual_views) * days.coverage as expected_views,
        3 * coalesce(outage_days.view_deviation, days.view_deviation) as view_margin,
        days.entropy,
        coalesce(outage_days.usual_entropy, days.usual_entropy) as usual_entropy,
        3 * coalesce(outage_days.entropy_deviation, days.entropy_deviation) as entropy_margin,
        days.dark_hour_count,
        days.missing_hour_count,
        days.coverage,
        days.history_days
    from days
    left join outage_days using (day, country_code)
)

select
    day,
    country_code,
    country_name,
    status,
    outage_kind,
    view_count,
    expected_views,
    expected_views * (1 - least(coalesce(view_margin, 1), 1)) as expected_views_low,
    expected_views * (1 + coalesce(view_margin, 1)) as expected_views_high,
    entropy,
    usual_entropy,
    usual_entropy - entropy_margin as usual_entropy_low,
    usual_entropy + entropy_margin as usual_entropy_high,
    dark_hour_count,
    missing_hour_count,
    coverage,
    history_days
from signals
