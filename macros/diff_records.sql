{% macro diff_records(old, new, key, hash, fields) -%}
with

old_records as {{ tideline.not_materialized() }} (
    select * from {{ old }}
),

new_records as {{ tideline.not_materialized() }} (
    select * from {{ new }}
),

-- Keys and hashes alone find the changes, so the wide rows are joined only where they differ.
changed as (
    select
        coalesce(new_records.{{ key }}, old_records.{{ key }}) as {{ key }},
        case
            when old_records.{{ key }} is null then 'inserted'
            when new_records.{{ key }} is null then 'removed'
            else 'updated'
        end as change
    from old_records
    full join new_records on old_records.{{ key }} = new_records.{{ key }}
    where old_records.{{ hash }} is distinct from new_records.{{ hash }}
),

updated_records as (
    select * from new_records
    where {{ key }} in (select {{ key }} from changed where change = 'updated')
)

select {{ key }}, change, null::string as changed_fields
from changed
where change != 'updated'

union all

select
    updated_records.{{ key }},
    'updated' as change,
    concat_ws(
        ','
        {%- for name, column in fields | dictsort %},
        case when old_records.{{ column }} is distinct from updated_records.{{ column }} then '{{ name }}' end
        {%- endfor %}
    ) as changed_fields
from old_records
inner join updated_records on old_records.{{ key }} = updated_records.{{ key }}
{%- endmacro %}
