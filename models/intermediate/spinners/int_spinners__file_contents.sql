{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'source_file', 'versions': 'stg_telemetry__pings'}
) }}

select
    source_file,
    channel,
    os_name,
    build_day,
    ping_day,
    count(*) as ping_count,
    count(*) - count(client_id) as missing_client_id_count,
    count(*) filter (where has_malformed_histogram) as malformed_histogram_count,
    count(*) filter (where has_histogram or severity_ms is not null) as histogram_count
from {{ ref('stg_telemetry__pings') }}
where {{ is_stale('source_file') }}
group by source_file, channel, os_name, build_day, ping_day
