{% macro dump_changes(days, change_log) -%}
{%- do config(materialized='view') -%}
{%- if not execute %}{{ return('') }}{% endif -%}
{%- set dump = tideline.declaration(days) -%}
with

-- Changes hold only while both days are as they were compared.
changes as (
    select
        logged.snapshot_date,
        {%- for field in dump.key %}
        logged.{{ field.logged }},
        {%- endfor %}
        logged.change,
        {{ tideline.without_fields('logged.changed_fields', 'days.ignored_fields') }} as changed_fields
    from {{ change_log }} as logged
    inner join {{ days }} as days on logged.snapshot_date = days.snapshot_date and logged.comparison = days.comparison
    where days.keeps_changes
)

select
    snapshot_date as {{ dump.own.snapshot_date }},
    {%- for field in dump.key %}
    {{ field.logged }} as {{ field.quoted }},
    {%- endfor %}
    change as {{ dump.own.change }},
    changed_fields as {{ dump.own.changed_fields }}
from changes
where changes.change != 'updated' or changes.changed_fields != ''
{%- endmacro %}
