{% macro new_records_table(records, dump) %}
    {%- set hashed = tideline.with_hashes(records, dump) -%}
    {#- DuckDB's tables have a rowid of their own. -#}
    {{ return(tideline.scratch_table('new_records', tideline.spelled(
        hashed, spark='select *, monotonically_increasing_id() as rowid from (' ~ hashed ~ ')'
    ))) }}
{% endmacro %}


{% macro store_day(dump, day, parsed, known=none) %}
    {%- set records, reading_id = tideline.dump_table(this, 'records'), tideline.new_id() -%}
    {%- set first_id = tideline.query_rows('select coalesce(max(record_id) + 1, 0) as id from ' ~ records)[0].id -%}
    {%- set twins = tideline.scratch_table('twins', tideline.twin_records(dump, parsed, first_id)) -%}
    {%- set lines -%}
        (
            select parsed.part, parsed.line_hash, coalesce(twins.record_id, {{ first_id }} + parsed.rowid) as record_id
            from {{ parsed }} as parsed
            left join {{ twins }} as twins on parsed.rowid = twins.parsed_row
            {% if known %}union all select * from {{ known }}{% endif %}
        )
    {%- endset -%}

    {%- do tideline.append_rows(records,
        'select * except (part, line_hash, shape, fault' ~ tideline.spelled('', spark=', rowid') ~ '), '
        ~ first_id ~ ' + parsed.rowid as record_id, ' ~ reading_id ~ ' as reading_id from ' ~ parsed ~ ' as parsed'
        ~ ' anti join ' ~ twins ~ ' as twins on parsed.rowid = twins.parsed_row'
    ) -%}
    {%- do tideline.append_rows(tideline.dump_table(this, 'lists'),
        'select *, ' ~ reading_id ~ ' as reading_id from (' ~ tideline.list_of_ids(lines ~ ' as lines') ~ ') as list'
    ) -%}

    {%- set sizes = tideline.query_rows(tideline.day_sizes(dump, reading_id)) -%}
    {%- if sizes | sum(attribute='key_count') < sizes | sum(attribute='record_count') -%}
        {%- do tideline.refuse_repeated_key(dump, day, reading_id, lines) -%}
    {%- endif -%}
    {%- if day.recipe == dump.recipe and not tideline.on_spark() -%}
        {#- A line that the day repeats would otherwise multiply from day to day. -#}
        {%- set has_repeats = tideline.query_rows('select count(*) as count from ' ~ lines)[0].count > sizes | sum(attribute='record_count') -%}
        {%- do tideline.replace_table(tideline.dump_table(this, 'lines'),
            'select ' ~ ('distinct' if has_repeats else '') ~ ' line_hash, record_id, ' ~ reading_id ~ ' as reading_id from ' ~ lines
        ) -%}
    {%- endif -%}

    {%- set reading -%}
        select
            {{ reading_id }} as reading_id,
            date '{{ day.snapshot_date }}' as snapshot_date,
            {%- for name, value in {
                'content': day.content, 'parts': tojson(day.parts), 'recipe': day.recipe, 'sizes': tojson(sizes),
                'read_columns': tojson(day.read_columns or dump.readings.values() | list),
                'unknown_fields': tojson(day.unknown_fields or []),
            }.items() %}
            {{ tideline.text_literal(value) }} as {{ name }},
            {%- endfor %}
            {{ sizes | sum(attribute='record_count') }}::bigint as record_count,
            {{ day.is_accepted }} as is_accepted,
            null::string as problem
    {%- endset -%}
    {%- do tideline.append_rows(tideline.dump_table(this, 'readings'), reading) -%}
    {%- do tideline.drop_scratch_tables([twins]) -%}
{% endmacro %}


{% macro twin_records(dump, parsed, first_id) -%}
{%- set key_hash = tideline.quick_hash([dump.stored_key]) -%}
with

stored_before as (
    select parsed.rowid as parsed_row, records.record_id
    from {{ tideline.dump_table(this, 'records') }} as records
    inner join {{ parsed }} as parsed using ({{ dump.stored_key }}, content_hash)
),

repeated_in_the_day as (
    select rowid as parsed_row, {{ first_id }} + min(rowid) over (partition by {{ dump.stored_key }}, content_hash) as record_id
    from {{ parsed }}
    where {{ key_hash }} in (select {{ key_hash }} from {{ parsed }} group by 1 having count(*) > 1)
)

select parsed_row, min(record_id) as record_id
from (select * from stored_before union all select * from repeated_in_the_day) as twins
group by parsed_row
having min(record_id) != {{ first_id }} + parsed_row
{%- endmacro %}


{% macro day_sizes(dump, reading_id) -%}
    {%- set filled, key = {}, [] -%}
    {%- for field in dump.fields -%}
        {%- set column = tideline.quoted_name(field.compared) -%}
        {%- if field.is_key -%}
            {%- do key.append(column) -%}
        {%- else -%}
            {%- do filled.update({field.compared: 'count(' ~ ("nullif(" ~ column ~ ", '')" if field.type == 'text' else column) ~ ')'}) -%}
        {%- endif -%}
        {%- for name in field.type[0] if field.is_list and field.type[0] is mapping -%}
            {%- set has_value = tideline.matches(tideline.quoted_name(field.column), modules.re.escape(tojson(name)) ~ ':(?:[^n\\[]|\\[[^\\]])') -%}
            {%- do filled.update({field.column ~ '.' ~ name: 'count(nullif(' ~ has_value ~ ', false))'}) -%}
        {%- endfor -%}
    {%- endfor -%}
    select
        ({{ dump.groups or "''" }})::string as group_name,
        count(*) as record_count,
        count(distinct {{ tideline.quick_hash(key) }}) as key_count,
        {{ tideline.struct_of(filled) if filled else 'null::string' }} as filled
    from (
        select {{ tideline.public_columns(dump) }} from {{ tideline.listed_records(tideline.list_of_reading(reading_id)) }} as records
    ) as day
    group by 1
{%- endmacro %}


{# Keys are first told apart by a short hash, so this may find nothing. #}
{% macro refuse_repeated_key(dump, day, reading_id, lines) %}
    {%- set records = tideline.listed_records(tideline.list_of_reading(reading_id)) -%}
    {%- set first_repeated -%}
        with repeated as (
            select {{ dump.stored_key }} from {{ records }} as records
            group by {{ dump.stored_key }}
            having min(content_hash) != max(content_hash)
            order by {{ dump.stored_key }}
            limit 1
        )
        select
            concat_ws(', ', {{ dump.fields | selectattr('is_key') | map(attribute='stored') | join('::string, ') }}::string) as name,
            min(part) as part,
            max(part) as other_part
        from {{ records }} as records
        inner join repeated using ({{ dump.stored_key }})
        inner join {{ lines }} as lines using (record_id)
        group by 1
    {%- endset -%}
    {%- for key in tideline.query_rows(first_repeated) if day.files -%}
        {%- set other = day.files[key.other_part - 1] -%}
        {%- do tideline.refuse_file(
            day.files[key.part - 1],
            ('has' if key.part == key.other_part else 'and ' ~ other.folder ~ '/' ~ other.file_name ~ ' have')
            ~ ' two different records for ' ~ key.name
        ) -%}
    {%- endfor -%}
{% endmacro %}


{# From the clock, so that a published file's id never returns with other rows. It rises even if
   the clock is set back. #}
{% macro new_id() %}
    {%- set highest -%}
        select coalesce(max(id), 0) as id
        from (
            select reading_id as id from {{ tideline.dump_table(this, 'readings') }}
            union all
            select comparison_id from {{ tideline.dump_table(this, 'change_counts') }}
        ) as ids
    {%- endset -%}
    {{ return([(modules.datetime.datetime.now().timestamp() * 1000) | int, tideline.query_rows(highest)[0].id + 1] | max) }}
{% endmacro %}
