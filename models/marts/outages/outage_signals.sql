{% set range_score = outage_constants().range_score %}

with

usual_days as (
    select * from {{ ref('int_outages__usual_days') }}
),

country_days as (
    select * from {{ ref('int_outages__country_days') }}
),

world_days as (
    select
        day,
        avg(coverage) as coverage
    from country_days
    group by day
),

-- An outage's days keep the expectations of its onset.
outage_days as (
    select
        outage_days.*,
        onset.view_deviation,
        onset.usual_entropy,
        onset.entropy_deviation
    from {{ ref('int_outages__outage_days') }} as outage_days
    inner join usual_days as onset
        on outage_days.onset_day = onset.day and outage_days.country_code = onset.country_code
),

-- A country that has been dark for months has no baseline of its own any more.
days as (
    select
        day,
        country_code,
        city_entropy.country_name,
        city_entropy.view_count,
        case when city_entropy.view_count > 0 then city_entropy.entropy end as entropy,
        outage_days.rule,
        coalesce(onsets.ends_early, false) as ends_early,
        coalesce(country_days.coverage, world_days.coverage, 0) as coverage,
        coalesce(usual_days.history_days, 0) as history_days,
        coalesce(country_days.dark_hour_count, 0) as dark_hour_count,
        coalesce(day_versions.missing_hour_count, 24) as missing_hour_count,
        coalesce(outage_days.usual_views, usual_days.usual_views) as usual_views,
        coalesce(outage_days.usual_entropy, usual_days.usual_entropy) as usual_entropy,
        coalesce(
            {{ range_score }} * coalesce(outage_days.view_deviation, usual_days.view_deviation), 1
        ) as view_margin,
        {{ range_score }} * coalesce(outage_days.entropy_deviation, usual_days.entropy_deviation)
            as entropy_margin
    from {{ ref('city_entropy') }} as city_entropy
    left join usual_days using (day, country_code)
    left join country_days using (day, country_code)
    left join outage_days using (day, country_code)
    left join {{ ref('int_outages__onsets') }} as onsets using (day, country_code)
    left join world_days using (day)
    left join {{ ref('int_pageviews__day_versions') }} as day_versions using (day)
)

select
    day,
    country_code,
    country_name,
    case
        when coverage = 0 then 'no data'
        when rule is not null then 'outage'
        -- An onset that is no outage yet: on the newest day, the country's rows may be late.
        when ends_early then 'no data'
        when history_days < {{ var('outage_min_history_days') }} then 'short history'
        else 'normal'
    end as status,
    case when rule in ('collapse', 'weeks') then 'nationwide' else rule end as outage_kind,
    view_count,
    usual_views * coverage as expected_views,
    usual_views * coverage * greatest(0, 1 - view_margin) as expected_views_low,
    usual_views * coverage * (1 + view_margin) as expected_views_high,
    entropy,
    usual_entropy,
    usual_entropy - entropy_margin as usual_entropy_low,
    usual_entropy + entropy_margin as usual_entropy_high,
    dark_hour_count,
    missing_hour_count::bigint as missing_hour_count,
    coverage,
    history_days
from days
