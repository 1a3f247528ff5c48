-- The newest day's list finds each of the records that were counted as it was read, once.

with

counted as (
    select count(*) as record_count from {{ ref('ip_records') }}
),

newest as (
    select max_by(record_count, snapshot_date) as record_count from {{ ref('ip_snapshots') }}
)

select 'ip_records has ' || counted.record_count || ' records' as problem
from counted
cross join newest
where counted.record_count != coalesce(newest.record_count, 0)
