{% set the = outage_constants() %}

with

city_days as {{ not_materialized() }} (
    select * from {{ ref('int_outages__usual_cities') }}
    where hour_count = 24
),

onsets as (
    select
        day,
        country_code
    from {{ ref('int_outages__outage_days') }}
    where day = onset_day
),

-- A village often has a day without views.
silent as {{ materialized() }} (
    select city_days.* from city_days
    semi join onsets using (day, country_code)
    anti join {{ ref('int_outages__dark_cities') }} using (day, country_code, subdivision, city)
    where
        city_days.view_count = 0
        and city_days.usual_views >= {{ the.min_witness_views }}
        and city_days.city != 'Unknown'
)

select
    silent.day,
    silent.country_code,
    silent.subdivision,
    silent.city,
    silent.usual_views,
    max(case when other.day < silent.day then other.day end) + 1 as silent_since,
    min(case when other.day > silent.day then other.day end) as back_on
from silent
inner join city_days as other
    on silent.country_code = other.country_code and silent.city = other.city
where
    other.view_count > 0
    and other.day between silent.day - {{ the.recent_days }}
    and silent.day + {{ var('outage_max_days') }}
    -- A city is still itself when the data gains or loses its subdivisions.
    and (silent.subdivision in (other.subdivision, '') or other.subdivision = '')
group by silent.day, silent.country_code, silent.subdivision, silent.city, silent.usual_views
