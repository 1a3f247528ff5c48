{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day', 'versions': 'int_pageviews__country_views'}
) }}

with

city_hours as {{ not_materialized() }} (
    select * from {{ ref('int_pageviews__counted_hours') }}
    where {{ is_stale('day') }}
),

country_days as (
    select * from {{ ref('int_pageviews__country_views') }}
    where hour is null and {{ is_stale('day') }}
),

city_totals as (
    select
        day,
        country_code,
        city,
        sum(view_count)::bigint as view_count
    from city_hours
    group by day, country_code, city
),

city_days as (
    select
        city_totals.*,
        country_days.view_count as country_views
    from city_totals
    inner join country_days using (day, country_code)
),

-- Only a city of some size has views enough to tell its hours apart. The rest are pooled.
large_cities as (
    select * from city_days
    where view_count > 0.005 * country_views
),

pooled_hours as {{ materialized() }} (
    select
        hourly.day,
        hourly.hour,
        hourly.country_code,
        large_cities.city,
        large_cities.view_count / large_cities.country_views as view_share,
        sum(hourly.view_count)::bigint as view_count
    from city_hours as hourly
    left join large_cities using (day, country_code, city)
    where hourly.hour is not null
    group by all
),

country_hours as {{ materialized() }} (
    select
        day,
        hour,
        country_code,
        sum(view_count)::bigint as view_count
    from pooled_hours
    group by day, hour, country_code
),

-- A dark hour may have no row, so the country's views in the lit ones are added up.
lit_hours as (
    select
        day,
        country_code,
        pooled_hours.city,
        sum(
            case
                when
                    pooled_hours.view_count
                    > 0.3 * pooled_hours.view_share * country_hours.view_count
                    then country_hours.view_count
            end
        ) as country_views
    from pooled_hours
    inner join country_hours using (day, hour, country_code)
    group by day, country_code, pooled_hours.city
)

select
    day,
    country_code,
    city,
    city_days.view_count,
    city_days.view_count / city_days.country_views as view_share,
    1 - lit_hours.country_views / city_days.country_views as dark_part
from city_days
left join lit_hours using (day, country_code, city)
where city_days.view_count > 0
