-- Which wikis use sub-references, and how fast that spreads.
select
    wiki_db,
    snapshot,
    share_with_subrefs,
    share_with_subrefs_change
from {{ ref('wiki_reference_totals') }}
where share_with_subrefs > 0
order by wiki_db, snapshot
