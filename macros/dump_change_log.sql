{% macro dump_change_log(days) -%}
{#- A day that is too old to keep its changes stays until they have been counted. -#}
{%- do config(materialized='incremental_partitions', meta={
    'partition_by': 'snapshot_date', 'versions_where': 'keeps_changes or version is not null', 'dump_role': 'change_log',
}) -%}
{%- if not execute %}{{ return('') }}{% endif -%}
{%- set dump, key, fields = tideline.declaration(days), [], {} -%}
{%- for field in dump.key %}{% do key.append(field.stored) %}{% endfor -%}
{%- for field in dump.values %}{% do fields.update({field.name: field.stored_compared}) %}{% endfor -%}
with
{% for side in ('old', 'new') %}
-- The records that {{ 'the day before has and the day lacks' if side == 'old' else 'the day has and the day before lacks' }}.
{{ side }}_records as (
    select list.snapshot_date, records.*
    from {{ tideline.dump_table(days, 'records') }} as records
    inner join ({{ tideline.lists_of_differences(days) }}) as list on {{ tideline.is_listed('records.record_id') }}
    where list.side = '{{ side }}' and {{ tideline.is_stale('list.snapshot_date') }}
),
{% endfor %}
changes as (
    {{ tideline.diff_records('old_records', 'new_records', key + ['snapshot_date'], 'content_hash', fields) }}
)

select
    changes.snapshot_date,
    {%- for field in dump.key %}
    changes.{{ field.stored }} as {{ field.logged }},
    {%- endfor %}
    changes.change,
    {{ tideline.without_fields('changes.changed_fields', 'days.uncompared_fields') }} as changed_fields,
    days.comparison
from changes
inner join {{ days }} as days on changes.snapshot_date = days.snapshot_date
{%- endmacro %}
