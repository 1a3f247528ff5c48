select
    snapshot_date,
    field,
    changed_count,
    changed_alone_count,
    changed_share,
    is_ignored
from {{ dump_table(ref('stg_ip_feed__records'), 'field_changes') }}
