{{ config(materialized='view') }}

-- A view, so that it shows the deliveries that end after it was built.

with

logged as (
    {{ plugin_log(source('tideline', 'delivery_log')) }}
)

select
    invocation_id,
    table_name,
    as_of,
    outcome,
    started_at,
    {{ seconds_between('started_at', 'ended_at') }} as duration_seconds,
    row_count,
    inserted,
    updated,
    deleted,
    remaining,
    target
from logged
