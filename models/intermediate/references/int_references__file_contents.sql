{% set new_files = follow_partitions('source_file', upstream='stg_page_summaries__pages') %}

select distinct
    source_file,
    snapshot,
    wiki_db,
    unknown_fields
from {{ ref('stg_page_summaries__pages') }}
where {{ is_one_of('source_file', new_files) }}
