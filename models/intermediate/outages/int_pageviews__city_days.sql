{% set days = stale_partitions('day', 'int_pageviews__day_versions') %}

with

city_hours as not materialized (
    {{ counted_city_hours(days) }}
),

city_days as (
    select
        day,
        country_code,
        city,
        sum(view_count)::bigint as view_count,
        sum(sum(view_count)) over (partition by day, country_code) as country_views
    from city_hours
    group by day, country_code, city
),

country_hours as (
    select
        day,
        hour,
        country_code,
        sum(view_count) as view_count
    from city_hours
    group by day, hour, country_code
),

-- Only a city of some size has views enough to tell its hours apart.
large_city_hours as (
    select
        city_hours.day,
        city_hours.hour,
        city_hours.country_code,
        city_hours.city,
        max(city_days.country_views) as country_views,
        sum(city_hours.view_count) / max(city_days.view_count) as part_of_day
    from city_hours
    inner join city_days using (day, country_code, city)
    where city_hours.hour is not null and city_days.view_count > 0.005 * city_days.country_views
    group by city_hours.day, city_hours.hour, city_hours.country_code, city_hours.city
),

-- A dark hour may have no row, so the lit ones are added up.
lit_parts as (
    select
        day,
        country_code,
        cities.city,
        sum(country_hours.view_count) / max(cities.country_views) as lit_part
    from large_city_hours as cities
    inner join country_hours using (day, hour, country_code)
    where cities.part_of_day > 0.3 * country_hours.view_count / cities.country_views
    group by day, country_code, cities.city
)

select
    day,
    country_code,
    city,
    city_days.view_count,
    city_days.view_count / city_days.country_views as view_share,
    1 - lit_parts.lit_part as dark_part
from city_days
left join lit_parts using (day, country_code, city)
where city_days.view_count > 0
