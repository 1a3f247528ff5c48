{{ config(materialized='view') }}

-- A view, so that it shows the deliveries that end after it was built.

with

logged as (
    select * from {{ source('tideline', 'delivery_log') }}
)

select
    invocation_id,
    table_name,
    as_of,
    outcome,
    started_at,
    extract(epoch from ended_at - started_at) as duration_seconds,
    row_count,
    inserted,
    updated,
    deleted,
    remaining
from logged
