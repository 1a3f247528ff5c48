{{ config(materialized='view') }}

with

records as (
    select * from {{ ref('stg_ip_feed__records') }}
),

kept_days as (
    select snapshot_date from {{ ref('int_ip_feed__snapshots') }}
    where is_kept
)

select
    snapshot_date,
    ip,
    {{ ip_feed_fields() | join(',\n    ') }},
    {% for column, field in ip_feed_fields().items() if field.type is not string %}
        {{ column }}_id,
    {% endfor %}
    {{ kept_record_hash() }} as record_hash
from records
where snapshot_date in (select kept_days.snapshot_date from kept_days)
