{{ config(materialized='view') }}

select
    snapshot,
    wiki_db,
    page_id,
    {{ each_item('ref_reuse_counts', position='list_position', value='reuse_count') }}
from {{ ref('page_summary') }}
