-- Changes are counted in the diff and sizes in the dumps, so they agree only if the diff is right.

select today.snapshot_date
from {{ ref('ip_snapshots') }} as today
left join {{ ref('ip_snapshots') }} as yesterday on today.previous_date = yesterday.snapshot_date
where
    today.record_count != coalesce(yesterday.record_count, 0) + today.inserted - today.removed
    or today.unchanged < 0
