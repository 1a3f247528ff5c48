select
    snapshot_date,
    previous_date,
    record_count,
    inserted,
    updated,
    removed,
    unchanged,
    is_kept
from {{ dump_table(ref('stg_ip_feed__records'), 'snapshots') }}
