select
    wiki_db,
    page_id,
    page_title,
    sum(error_count) as error_count
from {{ ref('page_ref_errors').include(database=false) }}
where
    snapshot = (
        select max(totals.snapshot)
        from {{ ref('wiki_reference_totals').include(database=false) }} as totals
    )
group by wiki_db, page_id, page_title
order by error_count desc, wiki_db asc, page_id asc
limit 100
