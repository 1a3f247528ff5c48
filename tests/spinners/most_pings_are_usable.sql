{{ config(severity='warn') }}

-- Browsers send a little rubbish. A lot of it, or nothing left to count, is a fault in the export.

with

totals as (
    select
        sum(ping_count) as pings,
        sum(case when is_selected then ping_count else 0 end) as selected,
        sum(missing_client_id_count + malformed_build_id_count + malformed_histogram_count)
            as faults
    from {{ ref('tab_spinner_data_quality') }}
)

select
    'telemetry has ' || faults || ' faults in ' || pings
    || ' pings. See marts.tab_spinner_data_quality.' as message
from totals
where faults > pings / 10

union all

select 'None of the ' || pings || ' pings matches spinner_channel and spinner_system.' as message
from totals
where selected = 0
