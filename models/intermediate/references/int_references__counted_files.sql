{{ config(materialized='incremental', unique_key='source_file', full_refresh=false) }}

with

contents as (
    select distinct
        source_file,
        snapshot,
        wiki_db,
        null::string as figures
    from {{ ref('int_references__file_contents') }}
),

pages as {{ not_materialized() }} (
    select
        source_file,
        snapshot,
        wiki_db,
        page_id as item_id,
        revision_id as item_version
    from {{ ref('stg_page_summaries__pages') }}
)

-- A file that is still there keeps the pages that a later one lacks. So does a deleted one, when a
-- few of its pages come at newer revisions, or in a file that was already beside it.
select * from (  -- noqa: AM04,ST05
    {% call(slices) counted_files(
        ref('stg_page_summaries__files'), ref('int_references__file_contents'), 'contents',
        slice={'snapshot': 'date', 'wiki_db': 'string'}
    ) %}
        select
            fingerprint,
            new_file,
            {{ overlap_verdict(
                'old_count', 'new_count', 'repeated_count',
                is_correction='is_superseded or is_gone and 2 * repeated_count >= old_count',
                is_addition='not is_gone or newer_count = repeated_count or was_there'
            ) }} as overlap
        from ({{ repeated_items('pages', slices, ['snapshot', 'wiki_db']) }}) as repeats
    {% endcall %}
) as counted
