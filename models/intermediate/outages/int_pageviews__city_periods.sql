-- depends_on: {{ ref('int_pageviews__country_views') }}
{% set period_hours = outage_constants().period_hours %}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day', 'versions': 'int_pageviews__country_views', 'settings': [period_hours]}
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
)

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
