{% set stale = follow_partitions('wiki_snapshot', upstream='int_references__repeated_pages') %}
{% set maps = {'template': 'potential_ref_transclusions', 'error': 'ref_error_counts_by_type'} %}

{% for kind, map in maps.items() %}
    select
        {{ wiki_snapshot() }} as wiki_snapshot,
        snapshot,
        wiki_db,
        '{{ kind }}' as kind,
        entry.key as entry_name,
        count(*) as page_count,
        cast(sum(entry.value) as bigint) as total
    from (
        select
            snapshot,
            wiki_db,
            {{ unnested('map_entries(' ~ map ~ ')') }} as entry
        from {{ distinct_pages() }}
        where {{ in_wiki_snapshots(stale) }}
    ) as entries
    where entry.value > 0
    group by snapshot, wiki_db, entry.key
    {% if not loop.last %}union all{% endif %}
{% endfor %}
