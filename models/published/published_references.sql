with

snapshots as (
    select
        cast(split_part(wiki_snapshot, '/', 1) as date) as snapshot,
        md5({{ joined('wiki_snapshot || version', ',', order_by='wiki_snapshot') }}) as version
    from {{ built_partitions(ref('int_references__name_sums')) }}
    group by snapshot
)

{% for mart in [
    'page_summary', 'page_templates', 'page_ref_errors', 'page_ref_reuses', 'wiki_reference_templates'
] %}
    {{ mart_parts(mart, by='snapshot', versions='snapshots') }}
    union all
{% endfor %}
{{ whole_marts([
    'wiki_reference_totals', 'all_wiki_reference_totals', 'wiki_reference_errors',
    'wiki_reference_alerts', 'page_summary_unknown_fields'
]) }}
