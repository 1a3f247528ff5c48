{% set the = outage_constants() %}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day', 'versions': 'int_pageviews__country_views', 'settings': [the]}
) }}

with

country_days as (
    select * from {{ ref('int_pageviews__country_views') }}
    where hour is null and {{ is_stale('day', days_before=the.recent_days + 2 * the.pattern_days) }}
),

-- A day with no row for any country is missing data, and has no part in a baseline.
days_seen as (
    select distinct day from country_days
),

countries_seen as (
    select distinct country_code from country_days
),

grid as (
    select
        day,
        country_code,
        {{ day_number('day') }} as day_number,
        coalesce(country_days.view_count, 0) as view_count,
        case when country_days.view_count > 0 then country_days.entropy end as entropy
    from days_seen
    cross join countries_seen
    left join country_days using (day, country_code)
),

levels as (
    select
        *,
        count(entropy) over eight_weeks as history_days,
        {{ quantile('view_count', 0.5) }} over recent as recent_views,
        {{ quantile('entropy', 0.5) }} over recent as usual_entropy
    from grid
    window
        recent as (partition by country_code {{ past_days('day_number', the.recent_days) }}),
        eight_weeks as (partition by country_code {{ past_days('day_number', the.pattern_days) }})
),

-- A day far above the recent level is a bot or a recovery, and says nothing of its weekday.
samples as (
    select
        *,
        case when view_count < {{ the.surge_level }} * recent_views then recent_views end
            as pattern_views
    from levels
),

weekdays as (
    select
        *,
        coalesce({{ quantile('view_count / pattern_views', 0.5) }} over same_weekday, 1)
            as weekday_level
    from samples
    window same_weekday as (
        partition by country_code, day_number % 7 {{ past_days('day_number', the.pattern_days) }}
    )
),

usual_days as (
    select
        day,
        country_code,
        history_days,
        view_count,
        recent_views,
        pattern_views,
        weekday_level,
        min(weekday_level) over week / nullif(weekday_level, 0) as quietest_level,
        recent_views * weekday_level as usual_views,
        {{ deviation_of('view_count / nullif(recent_views * weekday_level, 0) - 1') }}
            over eight_weeks as view_deviation,
        entropy,
        usual_entropy,
        {{ deviation_of('entropy - usual_entropy') }} over eight_weeks as entropy_deviation
    from weekdays
    window
        week as (partition by country_code {{ past_days('day_number', 7) }}),
        eight_weeks as (partition by country_code {{ past_days('day_number', the.pattern_days) }})
)

select * from usual_days
where history_days > 0 or view_count > 0
