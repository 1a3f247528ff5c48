{{ config(materialized='view') }}

{% set columns = (['snapshot', 'wiki_db'] + page_summary_fields() | list) | join(', ') %}

with

set_aside as (
    select * from {{ ref('int_references__counted_files') }}
    where not is_counted
)

-- Few pages are repeated, so only those were ranked.
select {{ columns }}  -- noqa: LT09
from {{ ref('stg_page_summaries__pages') }}
anti join set_aside using (source_file, snapshot, wiki_db)
anti join {{ ref('int_references__repeated_pages') }} using (snapshot, wiki_db, page_id)

union all

select {{ columns }}  -- noqa: LT09
from {{ ref('int_references__repeated_pages') }}
