{% set new_files = follow_partitions('source_file', upstream='stg_telemetry__pings') %}

select
    source_file,
    channel,
    os_name,
    build_day,
    ping_day,
    count(*) as ping_count,
    count(*) - count(client_id) as missing_client_id_count,
    count(*) filter (where has_malformed_histogram) as malformed_histogram_count
from {{ ref('stg_telemetry__pings') }}
where {{ is_one_of('source_file', new_files) }}
group by source_file, channel, os_name, build_day, ping_day
