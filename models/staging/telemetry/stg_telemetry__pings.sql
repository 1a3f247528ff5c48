{{ config(meta={'stream_new_rows': true}) }}

with

pings as (
    {{ read_pings(files_to_stage('stg_telemetry__files')) }}
),

typed as (
    select
        source_file,
        {{ client_uuid('client_id') }} as client_id,
        {{ build_day('build_id') }} as build_day,
        lower(trim(channel)) as channel,
        {{ system_name('os_name') }} as os_name,
        cast({{ utc_timestamp('ping_time') }} as date) as ping_day,
        {{ read_histogram('short_histogram') }} as short_spinners,
        {{ read_histogram('long_histogram') }} as long_spinners
    from pings
)

-- Every channel and system is kept, so that the vars can change after the files are gone.
select
    source_file,
    client_id,
    build_day,
    channel,
    os_name,
    ping_day,
    greatest(short_spinners.highest_edge, long_spinners.highest_edge) as severity_ms,
    short_spinners.is_malformed or long_spinners.is_malformed as has_malformed_histogram
from typed
