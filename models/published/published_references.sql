-- These only unnest page_summary, so they are published as views over it:
-- {{ ref('page_templates') }}, {{ ref('page_ref_errors') }}, {{ ref('page_ref_reuses') }}

with

snapshots as (
    select
        cast(split_part(wiki_snapshot, '/', 1) as date) as snapshot,
        md5(string_agg(wiki_snapshot || version, ',' order by wiki_snapshot)) as version
    from {{ built_partitions(ref('int_references__name_sums')) }}
    group by snapshot
)

{{ mart_parts('page_summary', by='snapshot', versions='snapshots') }}
union all
{{ mart_parts('wiki_reference_templates', by='snapshot', versions='snapshots') }}
union all
{{ whole_marts([
    'wiki_reference_totals', 'all_wiki_reference_totals', 'wiki_reference_errors',
    'wiki_reference_alerts', 'page_summary_unknown_fields'
]) }}
