-- A week at most: after that, an outage begins to lower its own hours' expectations.
select
    hours.day,
    hours.hour::integer as hour,
    hours.country_code,
    alarms.first_day,
    hours.view_count,
    hours.expected_views
from {{ ref('int_outages__country_hours') }} as hours
inner join {{ ref('outage_alarms') }} as alarms
    on
        hours.country_code = alarms.country_code
        and hours.day between alarms.first_day - 1 and alarms.first_day + 6
        and hours.day <= alarms.last_day + 1
