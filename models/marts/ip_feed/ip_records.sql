{{ config(materialized='view') }}

with

records as (
    select * from {{ newest_ip_snapshot() }}
)

select
    ip,
    {{ served_record_hash() }} as record_hash,
    {{ compared_ip_columns().values() | join(',\n    ') }}
from records
