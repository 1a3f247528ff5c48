{{ config(materialized='view') }}

with

entries as (
    select
        snapshot,
        wiki_db,
        page_id,
        page_title,
        {{ unnested('map_entries(ref_error_counts_by_type)') }} as entry
    from {{ ref('page_summary') }}
)

select
    snapshot,
    wiki_db,
    page_id,
    page_title,
    entry.key as error_type,
    entry.value as error_count
from entries
