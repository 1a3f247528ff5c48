{% set holiday_level = 1 - var('outage_deepest_holiday') %}
{% set min_score = var('outage_min_score') %}

with

country_days as (
    select * from {{ ref('int_outages__country_days') }}
),

dark_cities as (
    select * from {{ ref('int_outages__dark_cities') }}
),

darkened as (
    select
        day,
        country_code,
        count(*) as city_count
    from dark_cities
    group by day, country_code
),

dark_regions as (
    select
        day,
        country_code,
        sum(expected_views - view_count) as lost_views,
        sum(expected_views - view_count) / max(country_expected_views) as dark_share,
        sum(case when was_dark then expected_views else 0 end) > sum(expected_views) / 2
            as was_dark,
        max(risen_views) as risen_views,
        max(surplus_views) as surplus_views,
        max(surplus_deviation) as surplus_deviation,
        sum(case when darkness = 'all day' then view_count end)
        / sum(case when darkness = 'all day' then expected_views end) as dark_level,
        bool_or(darkness = 'for hours') as has_dark_hours,
        sum(view_count) as region_views,
        sqrt(sum(power(expected_views * deviation, 2))) / sum(expected_views) as region_deviation
    from dark_cities
    where darkness != 'with the country' and is_recent
    group by day, country_code
),

measures as (
    select
        country_days.*,
        dark_regions.dark_share,
        dark_regions.dark_level,
        dark_regions.has_dark_hours,
        dark_regions.was_dark,
        -- Relabelled traffic turns up in other cities.
        dark_regions.risen_views >= 0.5 * dark_regions.lost_views
        or dark_regions.surplus_views
        >= 0.5 * dark_regions.lost_views + dark_regions.surplus_deviation as has_traffic_moved,
        country_days.usual_views * country_days.coverage as expected_views,
        country_days.view_count / nullif(expected_views, 0) as view_level,
        abs(country_days.entropy - country_days.usual_entropy) as entropy_shift,
        abs(country_days.entropy - lag(country_days.entropy) over (
            partition by country_code order by day
        )) as entropy_step,
        3 * greatest(country_days.entropy_deviation, 0.01) as entropy_margin,
        {{ shortfall_score(
            'region_views', 'region_views + lost_views', 'greatest(region_deviation, view_deviation)'
        ) }} as dark_score,
        -- The end of a bot, however long it ran, takes no city below its old level.
        darkened.city_count is not null or country_days.view_count = 0 as has_dark_city
    from country_days
    left join darkened using (day, country_code)
    left join dark_regions using (day, country_code)
),

-- A geolocation upgrade shows as many countries' cities changing on one day, at no loss.
world as (
    select
        *,
        count(case
            when view_level < 1 - greatest(dark_share / 2, 0.15) then null
            when least(entropy_shift, entropy_step) > entropy_margin then 1
            when dark_share > 0.02 and not was_dark then 1
        end) over same_day >= greatest(3, 0.2 * count(*) over same_day) as have_many_moved,
        -- Without hours, only other countries can tell that the newest day is whole.
        day = max(day) over () and not has_hours
        and (coverage < 1 or count(case when usual_views >= 30 then 1 end) over same_day < 2)
            as may_be_incomplete
    from measures
    window same_day as (partition by day)
),

judged as (
    select
        *,
        case
            when
                coverage >= 0.25 and not may_be_incomplete
                and {{ shortfall_score('view_count', 'expected_views', 'view_deviation') }}
                > {{ min_score }}
                and has_dark_city
                -- A holiday leaves the mix of cities much as it was; a leaky block does not.
                and view_level < {{ holiday_level }} * (
                    0.7 + case
                        when entropy_shift > entropy_margin then least(0.4, 0.6 * entropy_shift)
                        else 0
                    end
                )
                then 'nationwide'
            when
                coverage >= 0.25
                and dark_share >= {{ var('outage_min_dark_share') }}
                and dark_score > case when has_dark_hours then 2.5 else {{ min_score }} end
                and (has_dark_hours or dark_level < {{ var('outage_dark_city_level') }})
                and not has_traffic_moved
                -- The log odds that the country's total lost that share rather than nothing. More
                -- is asked when a relabelling is likely.
                and dark_share * (1 - view_level - dark_share / 2) / power(view_deviation, 2)
                > case when have_many_moved or was_dark then 1.5 else -2.5 end
                then 'cities'
            when
                dark_hour_count >= {{ var('outage_min_dark_hours') }}
                and dark_hour_score > {{ min_score }}
                and (has_dark_city or entropy_shift < 0.5 or entropy < usual_entropy)
                then 'hours'
        end as kind
    from world
    where history_days >= {{ var('outage_min_history_days') }} and coverage > 0
)

select
    day,
    country_code,
    kind,
    usual_views,
    view_deviation,
    usual_entropy,
    entropy_deviation
from judged
where kind is not null
