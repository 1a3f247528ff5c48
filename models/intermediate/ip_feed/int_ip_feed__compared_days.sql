select
    snapshot_date,
    nullif(version, 'not compared') as version
from {{ built_partitions(ref('int_ip_feed__changes')) }}
