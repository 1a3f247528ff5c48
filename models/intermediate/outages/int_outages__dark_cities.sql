{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day', 'versions': 'int_outages__onsets'}
) }}

with

onsets as (
    select * from {{ ref('int_outages__onsets') }}
    where {{ is_stale('day') }}
),

darkened as (
    select distinct
        day,
        country_code,
        subdivision,
        city
    from {{ ref('int_outages__changed_cities') }}
    where change = 'went dark' and {{ is_stale('day') }}
),

cities as (
    select
        cities.*,
        onsets.rule,
        count(*) over (partition by day, country_code, cities.city) > 1 as is_name_shared
    from {{ ref('int_outages__usual_cities') }} as cities
    inner join onsets using (day, country_code)
    where cities.hour_count = 24 and cities.city != 'Unknown' and {{ is_stale('day') }}
)

select
    day,
    country_code,
    subdivision,
    city,
    case
        when cities.is_name_shared and subdivision != '' then city || ' (' || subdivision || ')'
        else city
    end as city_name,
    cities.usual_views
from cities
left join darkened using (day, country_code, subdivision, city)
where
    cities.rule = 'cities' and darkened.day is not null and cities.usual_views > 0
    or cities.rule = 'collapse'
    and cities.view_count < {{ var('outage_dark_city_level') }} * cities.usual_views
