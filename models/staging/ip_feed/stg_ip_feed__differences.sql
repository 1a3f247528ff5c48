{{ config(materialized='view') }}

with

records as (
    select * from {{ dump_table(ref('stg_ip_feed__records'), 'records') }}
),

-- An unchanged record has the same id on both days, so it is never looked at.
list as (
    {{ lists_of_differences(ref('stg_ip_feed__records')) }}
)

select
    list.snapshot_date,
    list.side,
    records.field_ip as ip,
    {% for column in ip_feed_compared_columns().values() -%}
        records.field_{{ column }} as {{ column }},
    {% endfor -%}
    records.content_hash
from records
inner join list on {{ is_listed('records.record_id') }}
