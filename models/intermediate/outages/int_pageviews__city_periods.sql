{% set period_hours = outage_constants().period_hours %}
{{ config(
    materialized='incremental_partitions',
    meta={
        'partition_by': 'day',
        'versions': 'int_pageviews__country_views',
        'settings': [period_hours],
    }
) }}

with

periods as (
    select
        day,
        (hour - hour % {{ period_hours }})::integer as first_hour,
        country_code,
        subdivision,
        city,
        sum(view_count)::bigint as view_count
    from {{ ref('int_pageviews__counted_hours') }}
    where {{ is_stale('day') }} and view_count > 0
    group by all
),

all_periods as (
    select
        day,
        first_hour,
        {{ period_hours }} as hour_count,
        country_code,
        subdivision,
        city,
        view_count
    from periods
    where first_hour is not null
    union all
    select
        day,
        0 as first_hour,
        24 as hour_count,
        country_code,
        subdivision,
        city,
        sum(view_count)::bigint as view_count
    from periods
    group by day, country_code, subdivision, city
),

-- The hours' totals are at hand, and a day's has no hour.
country_totals as (
    select
        day,
        coalesce(hour - hour % {{ period_hours }}, 0) as first_hour,
        if(hour is null, 24, {{ period_hours }}) as hour_count,
        country_code,
        sum(view_count) as view_count
    from {{ ref('int_pageviews__country_views') }}
    where {{ is_stale('day') }}
    group by all
)

select
    all_periods.*,
    all_periods.view_count / country_totals.view_count as view_share
from all_periods
inner join country_totals using (day, first_hour, hour_count, country_code)
