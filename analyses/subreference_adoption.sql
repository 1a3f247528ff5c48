select
    wiki_db,
    snapshot,
    share_with_subrefs,
    share_with_subrefs_change
from {{ ref('wiki_reference_totals').include(database=false) }}
where share_with_subrefs > 0
order by wiki_db, snapshot
