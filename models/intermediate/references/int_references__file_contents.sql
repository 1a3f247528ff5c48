{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'source_file', 'versions': 'stg_page_summaries__pages'}
) }}

select distinct
    source_file,
    snapshot,
    wiki_db,
    unknown_fields
from {{ ref('stg_page_summaries__pages') }}
where {{ is_stale('source_file') }}
