{{ config(materialized='view') }}

select
    ip,
    record_hash,
    {{ ip_feed_fields() | reject('in', ip_feed_lists()) | join(',\n    ') }},
    {{ ip_feed_lists() | join('_id,\n    ') }}_id
from {{ ref('stg_ip_feed__records') }}
