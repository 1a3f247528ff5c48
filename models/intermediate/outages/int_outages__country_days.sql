{% set days = stale_partitions('day', 'int_outages__day_versions') %}
{% set holiday_level = 1 - var('outage_deepest_holiday') %}
{# A dip at midnight is judged against the evening before. #}
{% set is_judged = in_days(days, days_before=1) %}

with

country_views as (
    select
        *,
        {{ day_number('day') }} as day_number
    from {{ ref('int_pageviews__country_views') }}
    where {{ in_days(days, days_before=112) }}
),

day_rows as (
    select * from country_views
    where hour is null
),

hour_rows as (
    select * from country_views
    where hour is not null and {{ in_days(days, days_before=57) }}
),

-- A day or an hour with no row for any country is missing data, and has no part in a baseline.
days_seen as (
    select distinct
        day,
        day_number
    from day_rows
),

hours_seen as (
    select distinct
        day,
        hour
    from hour_rows
),

countries_seen as (
    select distinct country_code from day_rows
),

clock as (
    select {{ integers(0, 23) }} as hour
),

day_grid as (
    select
        day,
        days_seen.day_number,
        country_code,
        coalesce(seen.view_count, 0) as view_count,
        case when seen.view_count > 0 then seen.entropy end as entropy
    from days_seen
    cross join countries_seen
    left join day_rows as seen using (day, country_code)
),

hour_grid as (
    select
        day,
        day_grid.day_number,
        hour,
        country_code,
        case
            when hours_seen.day is null then null
            -- The country's data has no hours on this day.
            when day_grid.view_count > 0 and count(hour_rows.hour) over country_day = 0 then null
            else coalesce(hour_rows.view_count, 0)
        end as view_count
    from day_grid
    cross join clock
    left join hours_seen using (day, hour)
    left join hour_rows using (day, hour, country_code)
    where day in (select hourly.day from hours_seen as hourly)
    window country_day as (partition by day, country_code)
),

weekday_hours as (
    select
        *,
        {{ quantile('view_count', 0.5) }} over same_weekday as weekday_views
    from hour_grid
    window same_weekday as (
        partition by country_code, hour, day_number % 7 {{ past_days(56, wanted=is_judged) }}
    )
),

-- The lower of two medians, so that neither a quiet weekday nor the end of a bot is a fall.
hour_baselines as (
    select
        *,
        least({{ quantile('view_count', 0.5) }} over four_weeks, weekday_views) as usual_views,
        (
            {{ quantile('view_count', 0.75) }} over four_weeks
            - {{ quantile('view_count', 0.25) }} over four_weeks
        ) / 1.35 / nullif({{ quantile('view_count', 0.5) }} over four_weeks, 0) as deviation
    from weekday_hours
    where {{ in_days(days, days_before=29) }}
    window four_weeks as (partition by country_code, hour {{ past_days(28, wanted=is_judged) }})
),

hours as (
    select
        *,
        usual_views * {{ world_level('usual_views', 'day, hour') }} as expected_views
    from hour_baselines
    where {{ is_judged }}
),

-- A holiday lasts a day or more, so a dip with busy hours on both sides of it is none.
hour_surroundings as (
    select
        *,
        expected_views * greatest({{ holiday_level }} + 0.05, least(
            1,
            coalesce(max(view_count / nullif(expected_views, 0)) over hours_before, 0),
            coalesce(max(view_count / nullif(expected_views, 0)) over rest_of_day, 0)
        )) as surrounding_views
    from hours
    window
        hours_before as (
            partition by country_code order by day_number * 24 + hour
            range between 9 preceding and 1 preceding
        ),
        rest_of_day as (
            partition by country_code, day order by hour range between 1 following and 9 following
        )
),

coverage as (
    select
        day,
        country_code,
        sum(expected_views) / nullif(sum(usual_views), 0) as coverage
    from hour_surroundings
    group by day, country_code
    having count(view_count) > 0
),

low_hours as (
    select
        *,
        -- The next hour counts only within the day, so that tomorrow never changes today.
        coalesce(lag(day_number * 24 + hour) over in_order = day_number * 24 + hour - 1, false)
        or coalesce(lead(day_number * 24 + hour) over in_order = day_number * 24 + hour + 1, false)
        and hour < 23 as is_in_a_run
    from hour_surroundings
    where
        view_count < {{ var('outage_dark_hour_level') }} * surrounding_views
        and {{ shortfall_score('view_count', 'surrounding_views', 'deviation') }} > 2
    window in_order as (partition by country_code order by day, hour)
),

dark_hours as (
    select
        day,
        country_code,
        count(*) as dark_hour_count,
        {{ shortfall_score(
            'sum(view_count)',
            'sum(surrounding_views)',
            'sqrt(sum(power(surrounding_views * deviation, 2))) / sum(surrounding_views)'
        ) }} as dark_hour_score
    from low_hours
    where is_in_a_run
    group by day, country_code
),

day_baselines as (
    select
        *,
        count(entropy) over eight_weeks as history_days,
        {{ quantile('view_count', 0.5) }} over same_weekday as weekday_views,
        {{ quantile('entropy', 0.5) }} over two_weeks as usual_entropy
    from day_grid
    window
        two_weeks as (partition by country_code {{ past_days(14) }}),
        eight_weeks as (partition by country_code {{ past_days(56) }}),
        same_weekday as (partition by country_code, day_number % 7 {{ past_days(56) }})
),

-- The weekday's level over eight weeks, moved by the trend of the last two. A day far from its
-- weekday's level is a holiday, a bot or an outage, and says nothing of the trend.
trends as (
    select
        *,
        case when view_count / weekday_views between 0.7 and 1.5 then view_count / weekday_views end
            as trend
    from day_baselines
),

usual_days as (
    select
        *,
        weekday_views * coalesce({{ quantile('trend', 0.5) }} over two_weeks, 1) as usual_views
    from trends
    window two_weeks as (partition by country_code {{ past_days(14) }})
),

-- A small country's wild days are its noise. A large one's are events, and are left out.
residuals as (
    select
        *,
        case
            when usual_views < 1000 or view_count / usual_views between 0.4 and 2
                then abs(view_count / nullif(usual_views, 0) - 1)
        end as residual
    from usual_days
),

day_deviations as (
    select
        *,
        1.48 * {{ quantile('residual', 0.5) }} over six_weeks as view_deviation,
        1.48 * {{ quantile('abs(entropy - usual_entropy)', 0.5) }} over six_weeks
            as entropy_deviation,
        {{ world_level('usual_views', 'day') }} as world_level
    from residuals
    window six_weeks as (partition by country_code {{ past_days(42) }})
)

select
    day,
    country_code,
    measured.history_days,
    measured.view_count,
    measured.usual_views,
    measured.view_deviation,
    coalesce(coverage.coverage, measured.world_level) as coverage,
    coverage.coverage is not null as has_hours,
    measured.entropy,
    measured.usual_entropy,
    measured.entropy_deviation,
    coalesce(dark_hours.dark_hour_count, 0) as dark_hour_count,
    dark_hours.dark_hour_score
from day_deviations as measured
left join coverage using (day, country_code)
left join dark_hours using (day, country_code)
where {{ in_days(days) }} and (measured.history_days > 0 or measured.view_count > 0)
