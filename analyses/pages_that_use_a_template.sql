select
    snapshot,
    wiki_db,
    page_title,
    potential_ref_transclusions['Sfn'] as sfn_count,
    ref_count
from {{ ref('page_summary').include(database=false) }}
where potential_ref_transclusions['Sfn'] > 0
order by snapshot desc, sfn_count desc
limit 100
