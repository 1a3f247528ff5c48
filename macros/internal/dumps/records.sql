{% macro records_of_days(relation, condition) -%}
{%- set dump = tideline.declaration(relation) -%}
select
    list.snapshot_date as {{ dump.own.snapshot_date }},
    {{ tideline.public_columns(dump) }}
from {{ tideline.dump_table(relation, 'records') }} as records
inner join (
    {{ tideline.lists_of_days(relation, condition) }}
) as list on {{ tideline.is_listed('records.record_id') }}
{%- endmacro %}


{% macro public_columns(dump) -%}
    {%- if not execute %}{{ return('*') }}{% endif -%}
    {%- for field in dump.fields -%}
    records.{{ field.stored }} as {{ field.quoted }},
    {% endfor -%}
    {%- for field in dump.lists -%}
    records.{{ field.stored_compared }} as {{ tideline.quoted_name(field.compared) }},
    {% endfor -%}
    records.{{ 'partial_hash' if dump.has_ignored else 'content_hash' }} as {{ dump.own.record_hash }}
{%- endmacro %}


{% macro without_fields(fields, left_out) -%}
    {%- set others = tideline.only_if(
        tideline.split_text(fields, ','), 'one', 'not array_contains(' ~ tideline.split_text(left_out, ',') ~ ', one)'
    ) -%}
    if({{ left_out }} = '', {{ fields }}, {{ tideline.join_list(others, ',') }})
{%- endmacro %}


{% macro retyped_value(value, old_type, field, dump_name) -%}
    {%- set is_parsed = old_type == 'string' and not field.is_list and field.type != 'boolean' -%}
    {%- set cast = tideline.typed_value(value, field.type) if is_parsed else 'try_cast(' ~ value ~ ' as ' ~ field.sql_type ~ ')' -%}
    if(
        {% if old_type != 'string' -%}
        try_cast({{ cast }} as {{ old_type }}) is distinct from {{ value }}
        {%- elif field.type in ('boolean', 'json') -%}
        {{ value }} is not null and {{ cast }} is null
        {%- else -%}
        {{ tideline.is_altered(value, field.type) }}
        {%- endif %},
        {{ tideline.refuse(
            tideline.text_literal(dump_name ~ ' has kept the value ') ~ ' || ' ~ value ~ '::string || '
                ~ tideline.text_literal(' for ' ~ field.name ~ ', which its new type would alter'),
            advice="'Keep the old type, or declare the field under a new name in columns.'"
        ) }},
        {{ cast }}
    )
{%- endmacro %}


{% macro are_alike(one, other, columns) -%}
    {%- for column in columns %}
        {{ 'and ' if not loop.first }}{{ one }}.{{ column }} is not distinct from {{ other }}.{{ column }}
    {%- endfor %}
{%- endmacro %}
