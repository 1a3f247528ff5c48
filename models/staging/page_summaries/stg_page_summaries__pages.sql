{{ config(
    materialized='incremental_partitions',
    meta={
        'partition_by': 'source_file',
        'versions': 'stg_page_summaries__files',
        'also_partition_by': ['snapshot'],
    }
) }}

{% set counts = page_summary_fields().items() | selectattr(1, 'eq', 'count') | map('first') %}
{% set page = "'page_summaries/' || source_file || ': page '"
    ~ " || left(coalesce(cells.page_id, cells.page_title, '?'), 80)" %}

with

as_text as (
    {{ read_page_summaries(fetch_files(files_to_stage(ref('stg_page_summaries__files')))) }}
),

-- One test for the whole row spares nearly every row the slower test of each cell.
cells as (
    select
        *,
        {{ are_digits(counts) }} as has_plain_counts
    from as_text
)

select
    coalesce(
        {{ page_summary_value('cells.snapshot', 'time', page) }},
        {{ utc_timestamp(folder_value('source_file', 'snapshot')) }},
        {{ date_in_path('source_file') }},
        {{ refuse(page ~ " || ' has no snapshot field, and the path has no date'") }}
    )::date as snapshot,
    lower(coalesce(
        nullif(trim(cells.wiki_db), ''),
        {{ folder_value('source_file', 'wiki_db') }},
        {{ wiki_in_name('source_file') }},
        {{ refuse(
            page ~ " || ' has no wiki_db field, and the name does not start like enwiki-20240501'"
        ) }}
    )) as wiki_db,
    coalesce(
        {{ page_summary_value('cells.page_id', 'count', page, is_plain='has_plain_counts') }},
        {{ refuse(page ~ " || ' has no page_id'") }}
    ) as page_id,
    {%- for name, kind in page_summary_fields().items() if name != 'page_id' %}
        {{ page_summary_value('cells.' ~ name, kind, page, is_plain='has_plain_counts') }}
            as {{ name }},
    {%- endfor %}
    source_file,
    unknown_fields
from cells
