-- depends_on: {{ ref('int_spinners__versions') }}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'build_day', 'versions': 'int_spinners__versions'}
) }}

with

set_aside as (
    select * from {{ ref('int_spinners__counted_files') }}
    where not is_counted
),

pings as (
    select staged.* from {{ ref('stg_telemetry__pings') }} as staged
    anti join set_aside
        on
            staged.source_file = set_aside.source_file
            and staged.ping_day is not distinct from set_aside.ping_day
    where
        {{ is_stale('staged.build_day') }}
        and {{ is_selected_ping('staged.channel', 'staged.os_name') }}
        and staged.client_id is not null
),

clients as (
    select
        build_day,
        client_id,
        max(severity_ms) as severity_ms,
        -- Without the long histogram, the short one's last bucket has no upper edge.
        bool_or(severity_ms = 1000 and not has_long_histogram) as lacks_long_histogram,
        bool_and({{ is_from_the_future('build_day', 'ping_day') }}) as is_from_the_future
    from pings
    group by build_day, client_id
),

severities as (
    select
        build_day,
        severity_ms,
        count(*) as client_count,
        count(*) filter (where severity_ms = 1000 and lacks_long_histogram) as open_ended_count,
        min(client_id) as lowest_client_id,
        max(client_id) as highest_client_id,
        bool_and(is_from_the_future) as is_from_the_future
    from clients
    group by build_day, severity_ms
)

select
    build_day,
    sum(client_count)::bigint as client_count,
    sum(if(severity_ms is null, 0, client_count))::bigint as affected_count,
    {%- for band in spinner_bands() %}
        sum(if(severity_ms {{ band.condition }}, client_count, 0))::bigint as {{ band.column }},
    {%- endfor %}
    sum(open_ended_count)::bigint as open_ended_count,
    min(lowest_client_id) as lowest_client_id,
    max(highest_client_id) as highest_client_id,
    bool_and(is_from_the_future) as is_from_the_future
from severities
group by build_day
