{% set stale = stale_partitions('build_day', versions='int_spinners__versions') %}

with

pings as (
    select * from {{ ref('stg_telemetry__pings') }}
    where
        {{ is_one_of('build_day', stale | map(attribute='build_day') | list) }}
        and {{ is_selected_ping() }}
        and client_id is not null
),

clients as (
    select
        build_day,
        client_id,
        max(severity_ms) as severity_ms,
        bool_and({{ is_from_the_future() }}) as is_from_the_future
    from pings
    group by build_day, client_id
)

select
    build_day,
    count(*) as client_count,
    count(severity_ms) as affected_count,
    {%- for band in spinner_bands() %}
        count(*) filter (where severity_ms {{ band.condition }}) as {{ band.column }},
    {%- endfor %}
    min(client_id) as lowest_client_id,
    max(client_id) as highest_client_id,
    bool_and(is_from_the_future) as is_from_the_future
from clients
group by build_day
