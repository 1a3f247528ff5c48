{# In SQL that both engines read alike, since the published copy runs it too. #}
{% macro dump_changed_values(changes, history, snapshots) -%}
{%- do config(materialized='view') -%}
{%- if not execute %}{{ return('') }}{% endif -%}
{%- set dump = tideline.declaration(changes) -%}
{%- set own, key = dump.own, dump.key | map(attribute='quoted') | list -%}
select
    changes.{{ own.snapshot_date }},
    changes.{{ key | join(', changes.') }},
    changes.{{ own.change }},
    fields.name as {{ own.field }}
    {%- for side, name in {'earlier': own.old_value, 'later': own.new_value}.items() %},
    case
        when earlier.{{ key[0] }} is null or later.{{ key[0] }} is null then null
        {%- for field in dump.values %}
        when fields.name = {{ tideline.text_literal(field.name) }} then cast({{ side }}.{{ field.quoted }} as string)
        {%- endfor %}
    end as {{ name }}
    {%- endfor %}
from {{ changes }} as changes
inner join {{ snapshots }} as days on changes.{{ own.snapshot_date }} = days.snapshot_date
{%- for side, day in {'earlier': 'previous_date', 'later': 'snapshot_date'}.items() %}
left join {{ history }} as {{ side }}
    on {{ side }}.{{ own.snapshot_date }} = days.{{ day }}
    {%- for column in key %} and {{ side }}.{{ column }} = changes.{{ column }}{% endfor %}
{%- endfor %}
left join (
    values (cast(null as string)){% for field in dump.values %}, ({{ tideline.text_literal(field.name) }}){% endfor %}
) as fields (name)
    on contains(',' || changes.{{ own.changed_fields }} || ',', ',' || fields.name || ',')
{%- endmacro %}
