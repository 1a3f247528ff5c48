{{ config(materialized='view') }}

select
    snapshot_date,
    ip,
    {{ ip_feed_fields() | join(',\n    ') }},
    {{ ip_feed_lists() | join('_id,\n    ') }}_id,
    record_hash
from {{ ref('stg_ip_feed__history') }}
