-- depends_on: {{ ref('int_references__repeated_pages') }}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'wiki_snapshot', 'versions': 'int_references__repeated_pages'}
) }}

with

pages as (
    select
        snapshot,
        wiki_db,
        ref_count,
        ref_with_name_count,
        subref_count,
        ref_by_transclusion_count,
        {{ total_of('ref_reuse_counts') }} as reuse_count,
        {{ total_of('map_values(ref_error_counts_by_type)') }} as error_count
    from {{ ref('page_summary') }}
    where {{ is_stale(['snapshot', 'wiki_db']) }}
)

select
    concat(snapshot, '/', wiki_db) as wiki_snapshot,
    snapshot,
    wiki_db,
    count(*) as page_count,
    {%- for trait, count in page_traits().items() %}
        count({{ count }}) as pages_counting_{{ trait }},
        count(case when {{ count }} > 0 then 1 end) as pages_with_{{ trait }},
    {%- endfor %}
    sum(ref_count) as ref_count,
    sum(error_count) as error_count,
    sum(ref_by_transclusion_count) as template_ref_count,
    sum(case when ref_count is not null then ref_by_transclusion_count end)
        as compared_template_ref_count,
    sum(case when ref_by_transclusion_count is not null then ref_count end) as compared_ref_count
from pages
group by snapshot, wiki_db
