-- depends_on: {{ ref('ip_changed_values') }}

with

compared_days as (
    select
        dumps.snapshot_date,
        built.version || dumps.ignored_fields as version
    from {{ built_partitions(ref('int_ip_feed__changes')) }} as built
    inner join {{ ref('stg_ip_feed__days') }} as dumps on built.snapshot_date = dumps.snapshot_date
    where dumps.keeps_changes and built.version like dumps.comparison || '%'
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
