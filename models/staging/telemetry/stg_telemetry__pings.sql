{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'source_file', 'versions': 'stg_telemetry__files'}
) }}

with

pings as (
    {{ read_pings(fetch_files(files_to_stage(ref('stg_telemetry__files')))) }}
),

histograms as (
    select
        *,
        {{ histogram_buckets('short_histogram') }} as short_buckets,
        {{ histogram_buckets('long_histogram') }} as long_buckets
    from pings
)

-- Every channel and system is kept, so that the vars can change after the files are gone.
select
    source_file,
    {{ client_uuid('histograms.client_id') }} as client_id,
    {{ build_day('build_id') }} as build_day,
    channel,
    os_name,
    ({{ utc_timestamp('ping_time') }})::date as ping_day,
    greatest({{ highest_used_edge('short_buckets') }}, {{ highest_used_edge('long_buckets') }})
        as severity_ms,
    {{ has_malformed_bucket('short_buckets') }} or {{ has_malformed_bucket('long_buckets') }}
        as has_malformed_histogram,
    {{ client_uuid('histograms.ping_id') }} as ping_id,
    coalesce(short_buckets, long_buckets) is not null as has_histogram,
    long_buckets is not null as has_long_histogram
from histograms
