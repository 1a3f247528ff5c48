{{ config(materialized='view') }}

{% for map in [
    'potential_ref_transclusions',
    'potential_transclusions_with_top_level_refs',
    'transclusions_inside_refs',
    'potential_subref_transclusions',
    'transclusions_inside_subrefs'
] %}
    select
        snapshot,
        wiki_db,
        page_id,
        '{{ map }}' as field,
        entry.key as template_name,
        entry.value as template_count
    from (
        select
            snapshot,
            wiki_db,
            page_id,
            {{ unnested('map_entries(' ~ map ~ ')') }} as entry
        from {{ ref('page_summary') }}
    ) as entries
    {% if not loop.last %}union all{% endif %}
{% endfor %}
