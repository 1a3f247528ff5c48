{{ config(materialized='view') }}

select
    snapshot_date,
    ip,
    change,
    changed_fields
from {{ dump_table(ref('stg_ip_feed__records'), 'changes') }}
