with

set_aside as (
    select * from {{ ref('stg_pageviews__file_hours') }}
    where not is_counted
)

select
    city_hours.day,
    city_hours.hour,
    city_hours.country_code,
    city_hours.subdivision,
    city_hours.city,
    city_hours.view_count,
    city_hours.row_count
from {{ ref('stg_pageviews__city_hours') }} as city_hours
anti join set_aside
    on
        city_hours.source_file = set_aside.source_file
        and city_hours.day = set_aside.day
        and city_hours.hour is not distinct from set_aside.hour
