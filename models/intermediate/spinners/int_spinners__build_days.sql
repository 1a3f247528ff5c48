-- depends_on: {{ ref('int_spinners__versions') }}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'build_day', 'versions': 'int_spinners__versions'}
) }}

with

pings as (
    select * from {{ ref('stg_telemetry__pings') }}
    where
        {{ is_stale('build_day') }}
        and {{ is_selected_ping('channel', 'os_name') }}
        and client_id is not null
),

clients as (
    select
        build_day,
        client_id,
        max(severity_ms) as severity_ms,
        bool_and({{ is_from_the_future('build_day', 'ping_day') }}) as is_from_the_future
    from pings
    group by build_day, client_id
),

severities as (
    select
        build_day,
        severity_ms,
        count(*) as client_count,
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
    min(lowest_client_id) as lowest_client_id,
    max(highest_client_id) as highest_client_id,
    bool_and(is_from_the_future) as is_from_the_future
from severities
group by build_day
