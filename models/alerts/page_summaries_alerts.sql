{{ config(meta={'days': 'wiki_reference_totals.snapshot'}) }}

-- depends_on: {{ ref('wiki_reference_totals') }}

with

wikis as (
    select
        wiki_db || ': ' || alert as subject,
        snapshot,
        is_newest_snapshot,
        message || ' Check the scraper''s run, then the wiki.' as message
    from {{ ref('wiki_reference_alerts') }}
),

unknown_fields as (
    select
        'page_summaries: ' || field as subject,
        'page_summaries/' || example_file || ' has the unknown field ' || field
        || ', which was not loaded. Declare it, or list it in reference_ignored_fields.' as message
    from {{ ref('page_summary_unknown_fields') }}
    where not ({{ is_one_of('field', var('reference_ignored_fields')) }})
),

overlapping as (
    {{ overlapping_files(ref('int_references__counted_files'), 'page_summaries') }}
),

overdue as (
    {{ overdue_files(ref('stg_page_summaries__files'), 'page_summaries') }}
)

{{ as_alerts(
    'wikis', 'wiki_references', subject='subject',
    first_day='snapshot', last_day='snapshot', is_open='is_newest_snapshot'
) }}
union all
{{ as_alerts('unknown_fields', 'unknown_field', subject='subject') }}
union all
{{ as_alerts('overlapping', 'data_quality') }}
union all
{{ as_alerts('overdue', 'missing_dump', subject="'page_summaries'") }}
