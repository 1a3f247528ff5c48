with

snapshots as (
    select
        cast(split_part(wiki_snapshot, '/', 1) as date) as snapshot,
        md5({{ joined('wiki_snapshot || version', ',', order_by='wiki_snapshot') }}) as version
    from {{ built_partitions(ref('int_references__name_sums')) }}
    group by snapshot
)

{% for mart in [
    ref('page_summary'), ref('page_templates'), ref('page_ref_errors'), ref('page_ref_reuses'),
    ref('wiki_reference_templates'),
] %}
    {{ mart_parts(mart, by='snapshot', versions='snapshots') }}
    union all
{% endfor %}
{{ whole_marts([
    ref('wiki_reference_totals'), ref('all_wiki_reference_totals'), ref('wiki_reference_errors'),
    ref('wiki_reference_alerts'), ref('page_summary_unknown_fields'),
]) }}
