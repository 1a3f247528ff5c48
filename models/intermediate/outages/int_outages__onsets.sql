{% set the = outage_constants() %}
{% set min_score = var('outage_min_score') %}
{{ config(
    materialized='incremental_partitions',
    meta={
        'partition_by': 'day',
        'versions': 'int_outages__dark_regions',
        'settings': [min_score, var('outage_min_dark_hours'), var('outage_min_history_days')],
    }
) }}

with

bot_periods as (
    select
        day,
        country_code,
        sum(lost_share) as bot_share
    from {{ ref('int_outages__changed_cities') }}
    where change = 'lost a bot' and {{ is_stale('day', days_before=the.recent_days) }}
    group by day, first_hour, hour_count, country_code
),

bots as (
    select
        day,
        country_code,
        max(bot_share) as bot_share
    from bot_periods
    group by day, country_code
),

days as (
    select
        usual_days.*,
        country_days.coverage,
        country_days.collapse_level,
        country_days.has_hours,
        country_days.ends_early,
        country_days.dark_hour_count,
        country_days.dark_hour_score,
        {{ day_number('day') }} as day_number,
        usual_days.usual_views < {{ the.small_country_views }} as is_small,
        usual_days.usual_views * country_days.coverage as expected_views,
        coalesce(bots.bot_share, 0) as bot_share,
        -- What left with a bot was not lost.
        usual_days.view_count / nullif(expected_views, 0) + coalesce(bots.bot_share, 0)
            as view_level
    from {{ ref('int_outages__usual_days') }} as usual_days
    inner join {{ ref('int_outages__country_days') }} as country_days using (day, country_code)
    left join bots using (day, country_code)
    where {{ is_stale('day', days_before=the.recent_days) }} and country_days.coverage > 0
),

-- The baseline sinks with a long fall, so its days are held to the level before the first. Days
-- without data do not count, so a stretch may reach further back than its length.
stretches as (
    select
        *,
        first_value(day) over stretch as first_day,
        first_value(recent_views) over stretch as views_before,
        max(view_level * recent_views) over stretch as best_views,
        first_value(history_days) over stretch as history_days_before,
        count(case when usual_views >= {{ the.min_witness_views }} then 1 end)
            over (partition by day) as witness_count
    from days
    window stretch as (
        partition by country_code order by day_number
        rows between {{ the.lasting_days - 1 }} preceding and current row
    )
),

judged as (
    select
        stretches.*,
        case
            when
                stretches.coverage >= {{ the.min_coverage }}
                and stretches.view_level < stretches.collapse_level
                and {{ shortfall_score(
                    'stretches.view_count',
                    'stretches.expected_views',
                    'if(stretches.is_small, stretches.view_deviation, null)'
                ) }} > {{ min_score }}
                then 'collapse'
            when dark_regions.dark_score > {{ min_score }} then 'cities'
            when stretches.is_small then null
            when
                stretches.dark_hour_count >= {{ var('outage_min_dark_hours') }}
                and stretches.dark_hour_score > {{ min_score }}
                and stretches.bot_share < {{ var('outage_dark_hour_level') }}
                then 'hours'
            when
                stretches.best_views < {{ var('outage_recovery_level') }} * stretches.views_before
                and stretches.history_days_before >= {{ var('outage_min_history_days') }}
                then 'weeks'
        end as rule
    from stretches
    left join {{ ref('int_outages__dark_regions') }} as dark_regions using (day, country_code)
    where stretches.history_days >= {{ var('outage_min_history_days') }}
)

select
    day,
    country_code,
    rule,
    case when rule = 'weeks' then first_day else day end as first_low_day,
    case when rule = 'weeks' then views_before else recent_views end as recent_views,
    view_deviation,
    ends_early,
    -- Without hours, only other countries can tell that a day is whole.
    rule != 'cities' and not has_hours and (coverage < 1 or witness_count < 2) as may_be_incomplete
from judged
where rule is not null
