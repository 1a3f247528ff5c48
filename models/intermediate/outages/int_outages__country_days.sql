{% set the = outage_constants() %}
{{ config(
    materialized='incremental_partitions',
    meta={
        'partition_by': 'day',
        'versions': 'int_outages__country_hours',
        'settings': [var('outage_deepest_holiday'), var('outage_dark_hour_level')],
    }
) }}

with

usual_days as (
    select
        *,
        {{ world_level('view_count', 'usual_views', 'day') }} as world_level,
        -- Where a weekend is quieter than the deepest holiday, a holiday is as quiet.
        least(1 - {{ var('outage_deepest_holiday') }}, quietest_level) as holiday_level
    from {{ ref('int_outages__usual_days') }}
    where {{ is_stale('day', days_before=1) }}
),

-- A dip at midnight is judged against the evening before.
hours as (
    select
        hours.*,
        usual_days.holiday_level,
        {{ day_number('day') }} * 24 + hours.hour as hour_number,
        hours.view_count / nullif(hours.expected_views, 0) as view_level
    from {{ ref('int_outages__country_hours') }} as hours
    inner join usual_days using (day, country_code)
    where {{ is_stale('day', days_before=1) }}
),

-- A holiday lasts a day or more, so a dip with busy hours on both sides of it is none. No window
-- reaches past the day's end, so that tomorrow never changes today.
surroundings as (
    select
        *,
        expected_views * greatest(holiday_level, least(
            1,
            coalesce(max(view_level) over hours_before, 0),
            coalesce(max(view_level) over hours_after, 0)
        )) as surrounding_views,
        view_level - lag(view_level) over (partition by country_code, day order by hour) as step
    from hours
    window
        hours_before as (
            partition by country_code order by hour_number
            range between {{ the.surrounding_hours }} preceding and 1 preceding
        ),
        hours_after as (
            partition by country_code, day order by hour
            range between 1 following and {{ the.surrounding_hours }} following
        )
),

low_hours as (
    select
        *,
        view_count < {{ var('outage_dark_hour_level') }} * surrounding_views
        or view_level < {{ the.collapse_margin }} * holiday_level as is_low
    from surroundings
),

-- One low hour may be a late or clipped file, so a dark hour has another beside it.
dark_hours as (
    select
        *,
        is_low and (lag(is_low) over in_order or hour < 23 and lead(is_low) over in_order)
            as is_dark
    from low_hours
    window in_order as (partition by country_code order by hour_number)
),

days_by_hour as (
    select
        day,
        country_code,
        sum(expected_views) / nullif(sum(usual_views), 0) as coverage,
        count(case when is_dark then 1 end) as dark_hour_count,
        sum(case when is_dark then view_count end) as dark_views,
        sum(case when is_dark then surrounding_views end) as surrounding_views,
        {{ quantile('abs(step)', 0.5) }} as hour_deviation,
        max_by(view_count, case when view_count is not null then hour end) = 0 as ends_early
    from dark_hours
    group by day, country_code
)

select
    day,
    country_code,
    coalesce(days_by_hour.coverage, usual_days.world_level) as coverage,
    {{ the.collapse_margin }} * usual_days.holiday_level as collapse_level,
    days_by_hour.coverage is not null as has_hours,
    coalesce(days_by_hour.ends_early, usual_days.view_count = 0) as ends_early,
    coalesce(days_by_hour.dark_hour_count, 0) as dark_hour_count,
    {{ shortfall_score(
        'days_by_hour.dark_views',
        'days_by_hour.surrounding_views',
        '(days_by_hour.hour_deviation + usual_days.view_deviation) / 2'
    ) }} as dark_hour_score
from usual_days
left join days_by_hour using (day, country_code)
