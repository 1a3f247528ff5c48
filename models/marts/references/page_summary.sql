{{ config(materialized='view') }}

{% set columns = (['snapshot', 'wiki_db'] + page_summary_fields() | list) | join(', ') %}

-- Few pages are repeated, so only those were ranked.
select {{ columns }}  -- noqa: LT09
from {{ ref('stg_page_summaries__pages') }}
anti join {{ ref('int_references__repeated_pages') }} using (snapshot, wiki_db, page_id)

union all

select {{ columns }}  -- noqa: LT09
from {{ ref('int_references__repeated_pages') }}
