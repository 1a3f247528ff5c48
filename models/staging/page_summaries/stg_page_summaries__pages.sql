{{ config(meta={'stream_new_rows': true, 'also_partition_by': ['snapshot']}) }}

with

as_text as (
    {{ read_page_summaries(files_to_stage('stg_page_summaries__files')) }}
),

cells as (
    select
        *,
        {{ has_plain_counts() }} as has_plain_counts
    from as_text
)

select
    {{ page_summary_snapshot() }} as snapshot,
    {{ page_summary_wiki() }} as wiki_db,
    coalesce({{ page_summary_value('page_id', 'count') }}, {{ refuse_page("'has no page_id'") }})
        as page_id,
    {%- for name, kind in page_summary_fields().items() if name != 'page_id' %}
        {{ page_summary_value(name, kind) }} as {{ name }},
    {%- endfor %}
    source_file,
    unknown_fields
from cells
