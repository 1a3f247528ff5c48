{{ config(materialized='view') }}

select
    snapshot,
    wiki_db,
    entry_name as template_name,
    page_count,
    total as ref_count,
    total / sum(total) over (partition by snapshot, wiki_db) as share_of_template_refs,
    rank() over (partition by snapshot, wiki_db order by total desc) as template_rank
from {{ ref('int_references__name_sums') }}
where kind = 'template'
