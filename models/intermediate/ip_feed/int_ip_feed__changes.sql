-- A day that is too old to keep its changes stays here until they have been counted.
{{ config(
    materialized='incremental_partitions',
    meta={
        'partition_by': 'snapshot_date',
        'versions': 'stg_ip_feed__days',
        'versions_where': 'keeps_changes or version is not null',
        'dump_role': 'change_log',
    }
) }}

with

days as (
    select * from {{ ref('stg_ip_feed__days') }}
),

old_records as (
    select * from {{ ref('stg_ip_feed__differences') }}
    where side = 'old' and {{ is_stale('snapshot_date') }}
),

new_records as (
    select * from {{ ref('stg_ip_feed__differences') }}
    where side = 'new' and {{ is_stale('snapshot_date') }}
),

changes as (
    select
        snapshot_date,
        ip,
        case
            when old_records.ip is null then 'inserted'
            when new_records.ip is null then 'removed'
            else 'updated'
        end as change,
        case
            when old_records.ip is not null and new_records.ip is not null
                then concat_ws(
                    ',',
                    {% for name, column in ip_feed_compared_columns().items() -%}
                        if(
                            old_records.{{ column }} is distinct from new_records.{{ column }},
                            '{{ name }}',
                            null
                        ){{ ',' if not loop.last }}
                    {% endfor %}
                )
        end as changed_fields
    -- DuckDB holds the right side in memory, and on a first day that is empty.
    from new_records
    full outer join old_records using (snapshot_date, ip)
    where old_records.content_hash is distinct from new_records.content_hash
)

select
    changes.snapshot_date,
    changes.ip,
    changes.change,
    -- A field that one of the days was read without has not changed.
    {{ without_fields('changes.changed_fields', 'days.uncompared_fields') }} as changed_fields,
    days.comparison
from changes
inner join days on changes.snapshot_date = days.snapshot_date
