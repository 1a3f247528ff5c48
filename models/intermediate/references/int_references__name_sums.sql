-- depends_on: {{ ref('int_references__repeated_pages') }}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'wiki_snapshot', 'versions': 'int_references__repeated_pages'}
) }}

{% set maps = {'template': 'potential_ref_transclusions', 'error': 'ref_error_counts_by_type'} %}

with

pages as {{ not_materialized() }} (
    select * from {{ ref('page_summary') }}
    where {{ is_stale(['snapshot', 'wiki_db']) }}
),

entries as (
    {%- for kind, map in maps.items() %}
        select
            snapshot,
            wiki_db,
            '{{ kind }}' as kind,
            {{ unnested('map_entries(' ~ map ~ ')') }} as entry
        from pages
        {% if not loop.last %}union all{% endif %}
    {%- endfor %}
)

select
    concat(snapshot, '/', wiki_db) as wiki_snapshot,
    snapshot,
    wiki_db,
    kind,
    entry.key as entry_name,
    count(*) as page_count,
    sum(entry.value)::bigint as total
from entries
where entry.value > 0
group by snapshot, wiki_db, kind, entry.key
