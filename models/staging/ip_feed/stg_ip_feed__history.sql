{{ config(materialized='view') }}

with

-- Each distinct record is stored once, however many days have it.
records as (
    select * from {{ dump_table(ref('stg_ip_feed__records'), 'records') }}
),

-- A day is a list of record ids.
list as (
    {{ lists_of_days(ref('stg_ip_feed__records'), 'is_kept') }}
)

select
    list.snapshot_date,
    {{ public_columns(declaration(ref('stg_ip_feed__records'))) }}
from records
inner join list on {{ is_listed('records.record_id') }}
