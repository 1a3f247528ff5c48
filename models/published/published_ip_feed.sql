-- depends_on: {{ ref('ip_changed_values') }}

with

compared_days as (
    select
        snapshot_date,
        comparison_id || {{ text_literal(var('ignored_fields') | string) }} as version
    from {{ dump_table(ref('stg_ip_feed__records'), 'snapshots') }}
    where has_changes
)

{{ dump_parts(ref('ip_history'), ref('stg_ip_feed__records'), days='is_kept') }}
union all
{{ dump_parts(ref('ip_records'), ref('stg_ip_feed__records'), days='is_newest') }}
union all
{{ mart_parts(ref('ip_changes'), by='snapshot_date', versions='compared_days') }}
union all
{{ whole_marts([ref('ip_snapshots'), ref('ip_field_changes')]) }}
{% for list in ip_feed_lists() %}
    union all
    {{ whole_marts([ref('ip_' ~ list)]) }}
{% endfor %}
