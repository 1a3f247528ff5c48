{% macro dump_field_changes(days, change_counts) -%}
{%- do config(materialized='view') -%}
with

counts as (
    select
        counts.*,
        days.ignored_fields,
        days.record_count - sum(if(counts.change = 'inserted', counts.record_count, 0))
            over (partition by counts.snapshot_date)::bigint as in_both_days
    from {{ change_counts }} as counts
    inner join {{ days }} as days on counts.snapshot_date = days.snapshot_date and counts.comparison = days.comparison
),

by_field as (
    select *, {{ tideline.unnested(tideline.split_text('changed_fields', ',')) }} as field
    from counts
    where changed_fields != ''
)

select
    snapshot_date,
    field,
    sum(record_count)::bigint as changed_count,
    sum(if(changed_fields = field, record_count, 0))::bigint as changed_alone_count,
    sum(record_count)::bigint / in_both_days as changed_share,
    array_contains({{ tideline.split_text('ignored_fields', ',') }}, field) as is_ignored
from by_field
group by snapshot_date, field, in_both_days, ignored_fields
{%- endmacro %}
