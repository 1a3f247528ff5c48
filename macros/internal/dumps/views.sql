{% macro create_dump_views(dump) %}
    {%- set changes, history = tideline.dump_table(this, 'changes'), tideline.dump_table(this, 'history') -%}
    {%- for name, sql in {
        'history': tideline.records_of_days(dump, 'is_kept'),
        'changes': tideline.logged_changes(dump),
        'changed_values': tideline.changed_values(changes, history, tideline.dump_table(this, 'snapshots'), dump),
        'field_changes': tideline.field_changes(dump),
    }.items() -%}
        {%- do tideline.run_statement('create or replace view ' ~ tideline.dump_table(this, name) ~ ' as ' ~ sql) -%}
    {%- endfor -%}
{% endmacro %}


{% macro records_of_days(dump, condition) -%}
select
    list.snapshot_date as {{ dump.own.snapshot_date }},
    {{ tideline.public_columns(dump) }}
from {{ tideline.dump_table(this, 'records') }} as records
inner join ({{ tideline.lists_of_days(this, condition) }}) as list
    on {{ tideline.is_listed('records.record_id') }}
{%- endmacro %}


{% macro lists_of_days(relation, condition) -%}
    select days.snapshot_date, lists.block, lists.bits
    from {{ tideline.dump_table(relation, 'lists') }} as lists
    inner join {{ tideline.dump_table(relation, 'snapshots') }} as days on lists.reading_id = days.reading_id
    where days.{{ condition }}
{%- endmacro %}


{% macro public_columns(dump) -%}
    {%- for field in dump.fields -%}
    records.{{ field.stored }} as {{ tideline.quoted_name(field.column) }},
    {% endfor -%}
    {%- for field in dump.fields if field.is_list -%}
    records.{{ field.stored_compared }} as {{ tideline.quoted_name(field.compared) }},
    {% endfor -%}
    records.{{ 'partial_hash' if dump.ignore else 'content_hash' }} as {{ dump.own.record_hash }}
{%- endmacro %}


{% macro logged_changes(dump) -%}
select
    snapshot_date as {{ dump.own.snapshot_date }},
    {%- for field in dump.fields if field.is_key %}
    {{ field.stored }} as {{ tideline.quoted_name(field.column) }},
    {%- endfor %}
    log.change as {{ dump.own.change }},
    {{ tideline.counted_fields('log.changed_fields', dump) }} as {{ dump.own.changed_fields }}
from {{ tideline.dump_table(this, 'change_log') }} as log
semi join (select snapshot_date from {{ tideline.dump_table(this, 'snapshots') }} where has_changes) as days using (snapshot_date)
where log.change != 'updated' or {{ tideline.counted_fields('log.changed_fields', dump) }} != ''
{%- endmacro %}


{% macro counted_fields(changed_fields, dump) -%}
    {%- set ignored = dump.fields | selectattr('is_ignored') | map(attribute='name') | list -%}
    {%- set counted = tideline.only_if(tideline.split_text(changed_fields, ','), 'one', 'not ' ~ tideline.is_one_of('one', ignored)) -%}
    {{ tideline.join_list(counted, ',') if ignored else changed_fields }}
{%- endmacro %}


{# In SQL that both engines read alike, since the published copy runs it too. #}
{% macro changed_values(changes, history, snapshots, dump=none) -%}
{%- if not execute %}{{ return('select * from ' ~ changes) }}{% endif -%}
{%- set dump = dump or tideline.dump_behind(model).config.meta.dump -%}
{%- set own, fields = dump.own, dump.fields | rejectattr('is_key') | list -%}
{%- set key = [] -%}
{%- for field in dump.fields if field.is_key %}{% do key.append(tideline.quoted_name(field.column)) %}{% endfor -%}
select
    changes.{{ own.snapshot_date }},
    changes.{{ key | join(', changes.') }},
    changes.{{ own.change }},
    fields.name as {{ own.field }}
    {%- for side, name in {'earlier': own.old_value, 'later': own.new_value}.items() %},
    case
        when earlier.{{ key[0] }} is null or later.{{ key[0] }} is null then null
        {%- for field in fields %}
        when fields.name = {{ tideline.text_literal(field.name) }} then cast({{ side }}.{{ tideline.quoted_name(field.column) }} as string)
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
    values (cast(null as string)){% for field in fields %}, ({{ tideline.text_literal(field.name) }}){% endfor %}
) as fields (name)
    on contains(',' || changes.{{ own.changed_fields }} || ',', ',' || fields.name || ',')
{%- endmacro %}


{% macro field_changes(dump) -%}
with

by_field as (
    select *, {{ tideline.unnested(tideline.split_text('changed_fields', ',')) }} as field
    from {{ tideline.dump_table(this, 'change_counts') }}
    where change = 'updated'
)

select
    days.snapshot_date,
    by_field.field,
    sum(by_field.record_count)::bigint as changed_count,
    sum(if(by_field.changed_fields = by_field.field, by_field.record_count, 0))::bigint as changed_alone_count,
    sum(by_field.record_count)::bigint / (days.updated + days.unchanged) as changed_share,
    {{ tideline.counted_fields('by_field.field', dump) }} = '' as is_ignored
from by_field
inner join {{ tideline.dump_table(this, 'snapshots') }} as days
    on by_field.snapshot_date = days.snapshot_date and by_field.comparison_id = days.comparison_id
group by days.snapshot_date, by_field.field, days.updated, days.unchanged
{%- endmacro %}
