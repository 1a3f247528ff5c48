{{ config(severity='warn') }}

-- Browsers send a little rubbish. A lot of it, or nothing left to count, is a fault in the export.

with

days as (
    select
        ping_day,
        sum(ping_count) as pings,
        sum(if(is_selected, ping_count, 0)) as selected,
        sum(missing_client_id_count) as nameless,
        sum(missing_client_id_count + malformed_build_id_count + malformed_histogram_count)
            as faults
    from {{ ref('tab_spinner_data_quality') }}
    group by ping_day
),

-- A wrong clock makes a day of a ping or two, whose faults say little.
faulty_days as (
    select * from days
    qualify
        nameless = pings
        or faults > pings / 10 and (faults >= 10 or pings >= avg(pings) over () / 2)
)

select
    'telemetry has ' || sum(faults) || ' faults in the ' || sum(pings) || ' pings of '
    || if(count(*) > 1, count(*) || ' days, the latest being ', '')
    || coalesce(max(ping_day)::string, 'no known day') || '. Of them, ' || sum(nameless)
    || ' have no client id and are left out. See marts.tab_spinner_data_quality.' as message
from faulty_days
having count(*) > 0

union all

select
    'The spinner histograms are missing from the pings of ' || count(distinct build_day)
    || ' build days, from ' || min(build_day) || ' to ' || max(build_day)
    || '. Their shares are too low, and they take no part in regressions.' as message
from {{ ref('tab_spinner_regressions') }}
where lacks_histograms
having count(*) > 0

union all

select
    'None of the ' || sum(pings)
    || ' pings matches spinner_channel and spinner_system.' as message
from days
having sum(selected) = 0
