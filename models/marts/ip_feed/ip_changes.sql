{{ config(materialized='view') }}

with

-- Changes hold only while both days are as they were compared.
changes as (
    select
        compared.snapshot_date,
        compared.ip,
        compared.change,
        {{ without_fields('compared.changed_fields', 'dumps.ignored_fields') }} as changed_fields
    from {{ ref('int_ip_feed__changes') }} as compared
    inner join {{ ref('stg_ip_feed__days') }} as dumps
        on compared.snapshot_date = dumps.snapshot_date and compared.comparison = dumps.comparison
    where dumps.keeps_changes
)

select
    snapshot_date,
    ip,
    change,
    changed_fields
from changes
where change != 'updated' or changed_fields != ''
