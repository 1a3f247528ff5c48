-- depends_on: {{ ref('int_spinners__shared_days') }}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day_key', 'versions': 'int_spinners__shared_days'}
) }}

with

counted_files as (
    select
        source_file,
        ping_day,
        coalesce(ping_day, date '1970-01-01') as day_key
    from {{ ref('int_spinners__counted_files') }}
    where is_counted
),

-- A ping counts in the first file that holds it.
repeats as (
    select
        pings.*,
        counted_files.day_key
    from {{ ref('stg_telemetry__pings') }} as pings
    inner join counted_files
        on
            pings.source_file = counted_files.source_file
            and pings.ping_day is not distinct from counted_files.ping_day
    where {{ is_stale('counted_files.day_key') }} and pings.ping_id is not null
    qualify
        pings.source_file
        != min(pings.source_file) over (partition by counted_files.day_key, pings.ping_id)
)

select
    day_key,
    ping_day,
    channel,
    os_name,
    build_day,
    count(*) as ping_count,
    count(*) - count(client_id) as missing_client_id_count,
    count(*) filter (where has_malformed_histogram) as malformed_histogram_count
from repeats
group by day_key, ping_day, channel, os_name, build_day
