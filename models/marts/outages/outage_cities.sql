{{ config(materialized='view') }}

with

city_days as {{ not_materialized() }} (
    select * from {{ ref('int_outages__usual_cities') }}
    where hour_count = 24
),

-- A day with no row for any country is missing data, even in the middle of an outage.
outage_days as (
    select outage_days.* from {{ ref('int_outages__outage_days') }} as outage_days
    semi join {{ ref('int_outages__country_days') }} using (day)
),

-- An outage's days keep the usual views from before the fall, so no city is its own baseline.
outage_facts as (
    select
        day,
        country_code,
        city_days.subdivision,
        city_days.city,
        city_days.view_count,
        null as usual_views,
        dark_cities.day is not null as went_dark
    from city_days
    inner join outage_days using (day, country_code)
    left join {{ ref('int_outages__dark_cities') }} as dark_cities
        using (day, country_code, subdivision, city)
    union all
    select
        outage_days.day,
        onset.country_code,
        onset.subdivision,
        onset.city,
        0 as view_count,
        onset.usual_views,
        false as went_dark
    from outage_days
    inner join city_days as onset
        on outage_days.first_low_day = onset.day and outage_days.country_code = onset.country_code
),

-- A city goes by name alone if the data gained or lost its subdivisions since the onset.
matched_facts as (
    select
        *,
        if(min(subdivision) over (partition by day, country_code, city) = '', '', subdivision)
            as matched_subdivision
    from outage_facts
),

all_days as (
    select
        day,
        country_code,
        matched_subdivision as subdivision,
        city,
        sum(view_count)::bigint as view_count,
        sum(usual_views) as usual_views,
        bool_or(went_dark) as went_dark
    from matched_facts
    group by day, country_code, matched_subdivision, city
    union all
    select
        city_days.day,
        city_days.country_code,
        city_days.subdivision,
        city_days.city,
        city_days.view_count,
        city_days.usual_views,
        false as went_dark
    from city_days
    anti join outage_days using (day, country_code)
)

select
    *,
    date_trunc('month', day)::date as month
from all_days
