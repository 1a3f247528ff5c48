{% macro diff_records(old, new, key, hash, fields) -%}
{%- set keys = [key] if key is string else key -%}
select
    {{ keys | join(', ') }},
    case
        when old_records.{{ keys[0] }} is null then 'inserted'
        when new_records.{{ keys[0] }} is null then 'removed'
        else 'updated'
    end as change,
    case when old_records.{{ keys[0] }} is not null and new_records.{{ keys[0] }} is not null then concat_ws(
        ',', null
        {%- for name, column in fields | dictsort %},
        case when old_records.{{ column }} is distinct from new_records.{{ column }} then {{ tideline.text_literal(name) }} end
        {%- endfor %}
    ) end as changed_fields
from (select * from {{ new }}) as new_records
full join (select * from {{ old }}) as old_records using ({{ keys | join(', ') }})
where old_records.{{ hash }} is distinct from new_records.{{ hash }}
{%- endmacro %}
