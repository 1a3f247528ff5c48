{{ config(materialized='view') }}

select
    snapshot_date,
    previous_date,
    record_count,
    is_kept,
    keeps_changes,
    ignored_fields,
    uncompared_fields,
    comparison,
    version
from {{ dump_table(ref('stg_ip_feed__records'), 'accepted_days') }}
