{% set days = stale_partitions('day', 'int_pageviews__day_versions') %}

with

city_hours as (
    {{ counted_city_hours(days) }}
),

hourly as (
    {{ counted_city_hours(days, only_hourly=true) }}
),

city_days as (
    select
        day,
        country_code,
        sum(view_count) as view_count,
        sum(row_count) as row_count
    from city_hours
    group by day, country_code, city
)

select
    day,
    null::tinyint as hour,
    country_code,
    sum(view_count)::bigint as view_count,
    {{ shannon_entropy('view_count') }} as entropy,
    {{ shannon_entropy('row_count') }} as row_entropy
from city_days
group by day, country_code

union all

select
    day,
    hour,
    country_code,
    sum(view_count)::bigint as view_count,
    null as entropy,
    null as row_entropy
from hourly
group by day, hour, country_code
