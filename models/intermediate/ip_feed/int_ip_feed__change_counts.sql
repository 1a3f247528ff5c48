{{ config(full_refresh=false) }}

{% set days = stale_partitions('snapshot_date', versions='int_ip_feed__compared_days') %}

select
    snapshot_date,
    change,
    changed_fields,
    count(*) as address_count
from {{ ref('int_ip_feed__changes') }}
where {{ is_one_of('snapshot_date', days | map(attribute='snapshot_date') | list) }}
group by snapshot_date, change, changed_fields
