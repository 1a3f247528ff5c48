{{ config(meta={'days': 'tab_spinner_regressions.build_day'}) }}

with

-- An ongoing one has no last day yet, although the newest builds may be too few to show it.
regressions as (
    select
        channel || ' on ' || system as builds,
        first_day,
        if(is_ongoing, null, last_day) as last_day,
        is_ongoing,
        'Tab spinners regressed in the builds of ' || first_day || ': clients ' || measure
        || ' rose from ' || (100 * share_before)::decimal(4, 1) || '% to '
        || (100 * share)::decimal(4, 1) || '% (z = ' || z_score::decimal(8, 1)
        || '). Look at what landed that day.' as message
    from {{ ref('tab_spinner_regression_events') }}
),

ping_days as (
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

-- Browsers send a little rubbish. A lot of it is a fault in the export, except on a day of a ping
-- or two, which a wrong clock makes.
faulty_days as (
    select * from ping_days
    qualify
        nameless = pings
        or faults > pings / 10 and (faults >= 10 or pings >= avg(pings) over () / 2)
),

faulty_pings as (
    select
        max(ping_day) as day,
        'telemetry has ' || sum(faults) || ' faults in the ' || sum(pings) || ' pings of '
        || if(count(*) > 1, count(*) || ' days, the latest being ', '')
        || coalesce(max(ping_day)::string, 'no known day') || '. Of them, ' || sum(nameless)
        || ' have no client id and are left out. See marts.tab_spinner_data_quality.' as message
    from faulty_days
    having count(*) > 0
),

-- The days of one gap have the same number of sound days before them.
build_days as (
    select
        build_day,
        lacks_histograms,
        sum(if(lacks_histograms, 0, 1)) over (order by build_day) as gap_number
    from {{ ref('tab_spinner_regressions') }}
),

gaps as (
    select
        min(build_day) as first_day,
        max(build_day) as last_day,
        'The spinner histograms are missing from the pings of ' || count(distinct build_day)
        || ' build days, from ' || min(build_day) || ' to ' || max(build_day)
        || '. Their shares are too low, and they take no part in regressions. Check the export.'
            as message
    from build_days
    where lacks_histograms
    group by gap_number
),

unmatched as (
    select
        'None of the ' || sum(pings)
        || ' pings matches spinner_channel and spinner_system. Check those vars.' as message
    from ping_days
    having sum(selected) = 0
),

overlapping as (
    {{ overlapping_files(ref('int_spinners__counted_files'), 'telemetry') }}
),

overdue as (
    {{ overdue_files(ref('stg_telemetry__files'), 'telemetry') }}
)

{{ as_alerts(
    'regressions', 'spinner_regression', subject='builds',
    first_day='first_day', last_day='last_day', is_open='is_ongoing'
) }}
union all
{{ as_alerts(
    'faulty_pings', 'data_quality', subject="'faulty pings'", first_day='day', last_day='day'
) }}
union all
{{ as_alerts(
    'gaps', 'data_quality', subject="'spinner histograms'",
    first_day='first_day', last_day='last_day'
) }}
union all
{{ as_alerts('unmatched', 'data_quality', subject="'unmatched pings'") }}
union all
{{ as_alerts('overlapping', 'data_quality') }}
union all
{{ as_alerts('overdue', 'missing_dump', subject="'telemetry'") }}
