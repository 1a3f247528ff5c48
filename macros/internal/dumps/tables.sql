{% macro prepare_dump_tables(dump) %}
    {%- set table = tideline.dump_table(this, 'layout') -%}
    {%- set stored = fromjson(tideline.query_rows('select layout from ' ~ table)[0].layout) if load_relation(table) else none -%}
    {%- set layout = dump.layout -%}

    {%- if not stored -%}
        {%- do tideline.create_dump_tables(dump) -%}
    {%- elif stored != layout -%}
        {%- do tideline.follow_declaration(dump, stored, layout) -%}
    {%- endif -%}
    {%- if stored != layout -%}
        {%- do tideline.replace_table(table, 'select ' ~ tideline.text_literal(tojson(layout)) ~ ' as layout') -%}
    {%- endif -%}
    {%- do tideline.create_dump_views(dump) -%}
{% endmacro %}


{% macro stored_type(field) %}
    {{ return('string' if field.is_list else tideline.scalar_type(field.type).sql) }}
{% endmacro %}


{% macro create_dump_tables(dump) %}
    {%- set fields = {} -%}
    {%- for field in dump.fields %}{% do fields.update({field.stored: tideline.stored_type(field)}) %}{% endfor -%}
    {%- set no_records = tideline.no_rows(dict(fields, record_id='bigint', reading_id='bigint')) -%}
    {%- for name, sql, partition_by in [
        ('records', tideline.with_hashes(no_records, dump), 'reading_id'),
        ('lists', tideline.no_rows({'block': 'bigint', 'bits': 'bigint', 'reading_id': 'bigint'}), 'reading_id'),
        ('change_log', tideline.no_changes(dump), 'snapshot_date'),
        ('change_counts', tideline.no_rows({
            'snapshot_date': 'date', 'diff_version': 'string', 'comparison_id': 'bigint',
            'change': 'string', 'changed_fields': 'string', 'record_count': 'bigint',
        }), none),
        ('readings', tideline.no_rows({
            'reading_id': 'bigint', 'snapshot_date': 'date', 'content': 'string', 'parts': 'string',
            'recipe': 'string', 'read_columns': 'string', 'record_count': 'bigint', 'sizes': 'string',
            'unknown_fields': 'string', 'is_accepted': 'boolean', 'problem': 'string',
        }), none),
        ('snapshots', tideline.counted_days(dump), none),
    ] if not load_relation(tideline.dump_table(this, name)) -%}
        {%- do tideline.replace_table(tideline.dump_table(this, name), sql, partition_by) -%}
    {%- endfor -%}
{% endmacro %}


{% macro no_changes(dump) %}
    {%- set columns = {} -%}
    {%- for field in dump.fields if field.is_key %}{% do columns.update({field.stored: tideline.stored_type(field)}) %}{% endfor -%}
    {{ return(tideline.no_rows(dict(columns, change='string', changed_fields='string', snapshot_date='date'))) }}
{% endmacro %}


{% macro no_rows(types) -%}
    select {% for name, type in types.items() %}null::{{ type }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %} where false
{%- endmacro %}


{# Stored records take the new columns and hashes. They keep their ids, and so their days. #}
{% macro follow_declaration(dump, stored, layout) %}
    {%- set records, readings = tideline.dump_table(this, 'records'), tideline.dump_table(this, 'readings') -%}
    {%- set reshaped -%}
        select
            {%- for field in dump.fields %}
            {{ tideline.kept_value(field.stored, stored.types.get(field.column), field) }} as {{ field.stored }},
            {%- endfor %}
            record_id,
            reading_id
        from {{ records }}
    {%- endset -%}
    {%- do tideline.replace_table(records, tideline.with_hashes(reshaped, dump), 'reading_id') -%}

    {#- A column that was dropped is unknown for its days, even if it is declared again. -#}
    {%- set still_stored = tideline.only_if(
        tideline.typed_json('read_columns', ['text']), 'one', tideline.is_one_of('left(one, length(one) - 9)', layout.types | list)
    ) -%}
    {%- do tideline.replace_table(readings,
        'select * except (read_columns, recipe), ' ~ tideline.json_of(still_stored) ~ ' as read_columns, '
        ~ ('recipe' if stored.types == layout.types else "'outdated'") ~ ' as recipe from ' ~ readings
    ) -%}

    {%- set old_key, new_key = [], [] -%}
    {%- for column in stored.key %}{% do old_key.append([column, stored.types[column]]) %}{% endfor -%}
    {%- for column in layout.key %}{% do new_key.append([column, layout.types[column]]) %}{% endfor -%}
    {%- if old_key != new_key -%}
        {%- do tideline.replace_table(tideline.dump_table(this, 'change_log'), tideline.no_changes(dump), 'snapshot_date') -%}
    {%- endif -%}
{% endmacro %}


{% macro kept_value(value, old_type, field) -%}
    {%- set type = tideline.stored_type(field) -%}
    {%- if not old_type or old_type == type %}{{ return(value if old_type else 'null::' ~ type) }}{% endif -%}
    {%- set cast = tideline.typed_value(value ~ '::string', field.type) if old_type == 'string' and not field.is_list and field.type != 'boolean'
        else 'try_cast(' ~ value ~ ' as ' ~ type ~ ')' -%}
    {%- set is_altered = tideline.is_altered(value, field.type) if old_type == 'string' and type not in ('boolean', 'json')
        else 'try_cast(' ~ cast ~ ' as ' ~ old_type ~ ') is distinct from ' ~ value if old_type != 'string'
        else value ~ ' is not null and ' ~ cast ~ ' is null' -%}
    if({{ is_altered }}, {{ tideline.refuse(
        tideline.text_literal(model.name ~ ' has kept the value ') ~ ' || ' ~ value ~ '::string || '
            ~ tideline.text_literal(' for ' ~ field.name ~ ', which its new type would alter'),
        advice="'Keep the old type, or declare the field under a new name in columns.'"
    ) }}, {{ cast }})
{%- endmacro %}
