-- depends_on: {{ ref('int_outages__day_versions') }}
{% set the = outage_constants() %}
{{ config(
    materialized='incremental_partitions',
    meta={
        'partition_by': 'day',
        'versions': 'int_outages__day_versions',
        'settings': [var('outage_min_dark_share')],
    }
) }}

with

changed_cities as (
    select * from {{ ref('int_outages__changed_cities') }}
    where {{ is_stale('day') }}
),

country_hours as (
    select * from {{ ref('int_outages__country_hours') }}
    where {{ is_stale('day') }}
),

country_days as (
    select
        day,
        country_code,
        usual_days.view_count,
        usual_days.usual_views,
        usual_days.view_deviation,
        country_days.coverage,
        country_days.has_hours
    from {{ ref('int_outages__usual_days') }} as usual_days
    inner join {{ ref('int_outages__country_days') }} as country_days using (day, country_code)
    where {{ is_stale('day') }} and usual_days.usual_views >= {{ the.small_country_views }}
),

country_periods as (
    select
        day,
        hour - hour % {{ the.period_hours }} as first_hour,
        {{ the.period_hours }} as hour_count,
        country_code,
        sum(view_count) / nullif(sum(expected_views), 0) as view_level,
        sum(expected_views) / nullif(sum(usual_views), 0) as coverage
    from country_hours
    group by all
    union all
    select
        day,
        0 as first_hour,
        24 as hour_count,
        country_code,
        view_count / nullif(usual_views * coverage, 0) as view_level,
        coverage
    from country_days
),

-- Only news counts, so that a bot or last week's relabelling neither raises nor hides an alarm.
regions as (
    select
        day,
        first_hour,
        hour_count,
        country_code,
        sum(case when change = 'went dark' then lost_share - earlier_lost_share end) as dark_share,
        sum(case when change = 'went dark' then power(fall_score, 2) end) as squared_score,
        sum(lost_share - earlier_lost_share) as net_lost_share,
        sum(if(change = 'appeared', earlier_lost_share - lost_share, 0)) as new_city_share,
        greatest(0, -sum(earlier_lost_share)) as earlier_gain
    from changed_cities
    group by day, first_hour, hour_count, country_code
),

-- Relabelled traffic turns up in other cities, and leaves the country's total whole. It was lost if
-- the country's loss is nearer to the dark cities' share than to nothing.
evidence as (
    select
        day,
        country_code,
        regions.squared_score
        / case when country_days.has_hours then {{ the.alike_periods }} else 1 end as squared_score,
        regions.net_lost_share < regions.dark_share / 2
        or regions.new_city_share > {{ the.heir_share }} * regions.dark_share as has_moved,
        1 - country_periods.view_level + regions.earlier_gain - regions.dark_share / 2
            as total_margin,
        country_days.view_deviation
    from regions
    inner join country_periods using (day, first_hour, hour_count, country_code)
    inner join country_days using (day, country_code)
    where
        regions.dark_share >= {{ var('outage_min_dark_share') }}
        and country_periods.coverage >= {{ the.whole_coverage }}
),

upgrades as (
    select
        day,
        count(
            distinct case when evidence.has_moved or evidence.total_margin < 0 then country_code end
        ) >= greatest(
            {{ the.upgrade_countries }}, {{ the.upgrade_share }} * count(distinct country_code)
        ) as is_upgrade_day
    from country_days
    left join evidence using (day, country_code)
    group by day
)

select
    day,
    evidence.country_code,
    sqrt(sum(evidence.squared_score)) as dark_score
from evidence
inner join upgrades using (day)
where
    not evidence.has_moved
    -- A loss gets the benefit of the doubt, but on the day of an upgrade it must be beyond doubt.
    and evidence.total_margin > evidence.view_deviation
    * if(upgrades.is_upgrade_day, {{ the.range_score }}, -{{ the.doubt_score }})
group by day, evidence.country_code
