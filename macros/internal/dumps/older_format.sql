{# Before stored format 3, a dump's model was a table that held its days whole. A day at a time
   moves over, and the table is dropped last, so a build that is killed goes on where it was. #}
{% macro adopt_older_format(dump, files) %}
    {%- set table = load_relation(this) -%}
    {%- if not table or not table.is_table %}{{ return('') }}{% endif -%}
    {%- set types = tideline.column_types('select * from ' ~ table) -%}
    {%- set is_feed = load_relation(tideline.built_partitions(this)) is not none -%}
    {%- if not is_feed and 'dump_version' not in types -%}
        {#- It is an ordinary model that has now become a dump. -#}
        {{ return(adapter.drop_relation(table)) }}
    {%- endif -%}

    {%- set readings = tideline.dump_table(this, 'readings') -%}
    {%- set read_columns = [] -%}
    {%- for column, reading in dump.readings.items() if column in types %}{% do read_columns.append(reading) %}{% endfor -%}
    {%- set days = tideline.older_feed_days() if is_feed else tideline.older_newest_day(files) -%}
    {%- for day in tideline.query_rows(
        'select * from (' ~ days ~ ') as days anti join ' ~ readings ~ ' as readings using (snapshot_date)'
        ~ ' semi join ' ~ table ~ ' as records using (snapshot_date)'
    ) | sort(attribute='snapshot_date') -%}
        {%- set records -%}
            select
                {%- for field in dump.fields %}
                {%- set old_type = types.get(field.column, '') | lower | replace('varchar', 'string') %}
                {{ tideline.kept_value(tideline.quoted_name(field.column), old_type, field) }} as {{ field.stored }},
                {%- endfor %}
                1 as part, 0 as line_hash, '' as shape, '' as fault
            from {{ table }}
            where snapshot_date = '{{ day.snapshot_date }}'
        {%- endset -%}
        {%- set parsed = tideline.new_records_table(records, dump) -%}
        {%- do tideline.store_day(dump, dict(
            day, parts=fromjson(day.parts), is_accepted=true, recipe='outdated', read_columns=read_columns
        ), parsed) -%}
        {%- do tideline.drop_scratch_tables([parsed]) -%}
    {%- endfor -%}

    {%- if is_feed %}{% do tideline.adopt_older_feed_changes(dump) %}{% endif -%}
    {%- do adapter.drop_relation(table) -%}
    {%- for old in [tideline.built_partitions(this)] + tideline.older_feed_tables().values() | list if is_feed and load_relation(old) -%}
        {%- do adapter.drop_relation(load_relation(old)) -%}
    {%- endfor -%}
    {%- do adapter.commit() -%}
{% endmacro %}


{% macro older_newest_day(files) -%}
    {%- set part = tideline.struct_of({'source_file': 'source_file', 'checksum': 'checksum'}) -%}
    select
        snapshot_date,
        md5({{ tideline.joined('checksum', ',', order_by='checksum') }}) as content,
        {{ tideline.json_of(tideline.collected(part)) }} as parts
    from (
        select {{ tideline.date_in_path('file_name') }} as snapshot_date, checksum, max_by(source_file, is_present) as source_file
        from {{ files }}
        where not is_withdrawn
        group by all
    ) as parts
    group by snapshot_date
{%- endmacro %}


{% macro older_feed_days() -%}
    select snapshot_date, day.content, {{ tideline.json_of('day.parts') }} as parts
    from (
        select
            snapshot_date,
            {{ tideline.typed_json('version', {'content': 'text', 'parts': [{'source_file': 'text', 'checksum': 'text'}]}) }} as day
        from {{ tideline.built_partitions(this) }}
    ) as ledger
{%- endmacro %}


{% macro older_feed_tables() %}
    {%- set tables = {} -%}
    {%- for name in ['compared_days', 'changes', 'changes__partitions', 'change_counts', 'change_counts__partitions', 'snapshots'] -%}
        {%- set schema = this.schema.removesuffix('staging') ~ 'intermediate' -%}
        {%- do tables.update({name: api.Relation.create(this.database, schema, 'int_ip_feed__' ~ name)}) -%}
    {%- endfor -%}
    {{ return(dict(tables, days=api.Relation.create(this.database, this.schema, 'stg_ip_feed__days'))) }}
{% endmacro %}


{% macro adopt_older_feed_changes(dump) %}
    {%- set old, readings = tideline.older_feed_tables(), tideline.dump_table(this, 'readings') -%}
    {%- set id = tideline.new_id() -%}
    {#- Days that had left the retention have only their counts. -#}
    {%- set pruned_days -%}
        select
            row_number() over (order by snapshot_date) as reading_id, snapshot_date, days.content, days.parts,
            'outdated' as recipe, '[]' as read_columns, null::string as sizes, '[]' as unknown_fields,
            true as is_accepted, null::string as problem,
            {{ 'counted.record_count' if load_relation(old.snapshots) else 'null::bigint as record_count' }}
        from ({{ tideline.older_feed_days() }}) as days
        {% if load_relation(old.snapshots) %}left join {{ old.snapshots }} as counted using (snapshot_date){% endif %}
        anti join {{ readings }} as readings using (snapshot_date)
    {%- endset -%}
    {%- do tideline.append_rows(readings, pruned_days) -%}
    {%- if not load_relation(old.change_counts__partitions) %}{{ return('') }}{% endif -%}

    {%- do tideline.replace_table(
        tideline.dump_table(this, 'change_log'),
        'select ip as field_ip, change, changed_fields, snapshot_date from ' ~ old.changes,
        'snapshot_date'
    ) -%}
    {%- set counts -%}
        select
            snapshot_date, ledger.version as diff_version, {{ id }}::bigint as comparison_id,
            counts.change, counts.changed_fields, coalesce(counts.address_count, 0) as record_count
        from {{ old.change_counts__partitions }} as ledger
        left join {{ old.change_counts }} as counts using (snapshot_date)
    {%- endset -%}
    {%- do tideline.replace_table(tideline.dump_table(this, 'change_counts'), counts) -%}
{% endmacro %}
