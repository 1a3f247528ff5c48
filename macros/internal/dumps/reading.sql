{% macro read_day(dump, day) %}
    {%- if day.deleted_part -%}
        {%- do run_query('select ' ~ tideline.refuse(
            tideline.text_literal(
                day.folder ~ '/' ~ day.deleted_part ~ ' is a part of ' ~ day.snapshot_date
                ~ ' and is gone, so that day cannot be loaded again with its changed parts'
            ),
            advice=tideline.text_literal(
                'Put the file back or, if the day no longer has this part, run: '
                ~ tideline.withdraw_command(day.folder, 'file: ' ~ tojson(day.deleted_part))
            )
        )) -%}
    {%- endif -%}
    {%- set files, readers = tideline.fetch_files(day.files), [] -%}
    {%- for file in files %}{% do readers.append(tideline.file_reader(file, dump)) %}{% endfor -%}
    {%- set lines -%}
        (
            select part, line, {{ tideline.line_hash('line') }} as line_hash
            from (
                {%- for reader in readers %}
                select {{ loop.index }} as part, line from ({{ reader.lines }}) {{ 'union all' if not loop.last }}
                {%- endfor %}
            )
            where not {{ tideline.matches_whole('line', '\\s*') }}
        )
    {%- endset -%}

    {#- Most lines are the same as the day before, byte for byte, and are not parsed again. -#}
    {%- set seen = tideline.seen_lines(dump) -%}
    {%- set sifted = seen and tideline.scratch_table('sifted_lines',
        'select part, line_hash, record_id, if(record_id is null, line, null) as line'
        ~ ' from ' ~ tideline.streamed(lines, 'part') ~ ' as lines left join ' ~ seen ~ ' as seen using (line_hash)'
    ) -%}
    {%- set known = sifted and '(select part, line_hash, record_id from ' ~ sifted ~ ' where record_id is not null)' -%}
    {%- set new_lines = '(select part, line_hash, line from ' ~ sifted ~ ' where record_id is null)' if sifted else lines -%}
    {%- set parsed = tideline.new_records_table(tideline.parse_json_lines(new_lines, dump), dump) -%}

    {%- set unknown = tideline.check_lines(dump, files, readers, parsed, known) -%}
    {%- do tideline.store_day(dump, dict(day, unknown_fields=unknown, recipe=dump.recipe), parsed, known) -%}
    {%- do tideline.drop_scratch_tables([parsed] + ([sifted] if sifted else [])) -%}
{% endmacro %}


{% macro seen_lines(dump) %}
    {%- set lines = tideline.dump_table(this, 'lines') -%}
    {#- On a cluster, shuffling every line to find its twin costs more than parsing it. -#}
    {%- if tideline.on_spark() %}{{ return(none) }}{% endif -%}
    {%- do tideline.run_statement('create table if not exists ' ~ lines ~ ' (line_hash uhugeint, record_id bigint, reading_id bigint)') -%}
    {%- set is_usable = tideline.query_rows(
        'select reading_id from ' ~ tideline.dump_table(this, 'readings') ~ ' semi join ' ~ tideline.listed_readings() ~ ' using (reading_id)'
        ~ " where recipe = '" ~ dump.recipe ~ "' and reading_id = (select reading_id from " ~ lines ~ ' limit 1)'
    ) -%}
    {{ return('(select line_hash, record_id from ' ~ lines ~ ')' if is_usable and not var('read_again', none) else none) }}
{% endmacro %}


{% macro check_lines(dump, files, readers, parsed, known) %}
    {%- set summary -%}
        select part, count(fault) as fault_count, count(shape) as shape_count
        from (
            select part, fault, shape from {{ parsed }}
            {% if known %}union all select part, null, null from {{ known }}{% endif %}
        ) as lines
        group by part
    {%- endset -%}
    {%- set parts = tideline.query_rows(summary) -%}
    {%- for file in files if not parts | selectattr('part', 'eq', files.index(file) + 1) | list -%}
        {%- if not (parts and readers[files.index(file)].may_be_empty) %}{% do tideline.refuse_file(file, 'has no records') %}{% endif -%}
    {%- endfor -%}

    {%- set shapes = tideline.shape_faults(parsed, dump.line_type) -%}
    {%- set fields = tideline.query_rows(
        'select distinct field, expected from (' ~ shapes ~ ') as shapes order by expected nulls last, field limit 200'
    ) if parts | sum(attribute='shape_count') else [] -%}
    {%- if parts | sum(attribute='fault_count') or fields | selectattr('expected') | list -%}
        {%- do tideline.refuse_first_fault(files, readers, parsed, shapes) -%}
    {%- endif -%}
    {{ return((fields | map(attribute='field') | list + readers | sum(attribute='unknown', start=[])) | unique(true) | sort) }}
{% endmacro %}


{% macro refuse_first_fault(files, readers, parsed, shapes) %}
    {%- set faults -%}
        (
            select part, line_hash, coalesce(fault, wrong_type) as fault
            from {{ parsed }} as parsed
            left join (
                select shape, min('has a value for ' || field || ' that is not ' || expected) as wrong_type
                from ({{ shapes }}) as shapes
                group by shape
            ) as wrong_types using (shape)
            where coalesce(fault, wrong_type) is not null
        )
    {%- endset -%}
    {%- set found = tideline.query_rows('select min(part) as part, count(*) as count from ' ~ faults ~ ' as faults')[0] -%}
    {%- set reader = readers[found.part - 1] -%}
    {#- Lines are read in parallel and unnumbered, so the faulty one is looked up again. -#}
    {%- set first_faulty -%}
        select {{ reader.line_number or 'number' }} as place, excerpt, fault
        from (
            select number, left(line, 200) as excerpt, fault
            from (select line, {{ 'row_number() over ()' if reader.unit else '0' }} as number from ({{ reader.lines }})) as lines
            inner join {{ faults }} as faults on {{ tideline.line_hash('line') }} = line_hash
            order by number
            limit 1
        ) as first_line
    {%- endset -%}
    {%- set line = tideline.query_rows(first_faulty)[0] -%}
    {%- do tideline.refuse_file(
        files[found.part - 1],
        (reader.unit ~ ' ' ~ line.place if reader.unit else 'has a line that') ~ ' ' ~ line.fault ~ ': ' ~ line.excerpt.split() | join(' ')
        ~ (' (' ~ found.count ~ ' faulty records in all)' if found.count > 1 else '')
    ) -%}
{% endmacro %}


{% macro withdraw_command(folder, which) %}
    {%- set profiles = ' --profiles-dir profiles' if project_name == 'tideline' else '' -%}
    {{ return("dbt run-operation withdraw" ~ profiles ~ " --args '{source: " ~ folder ~ ", " ~ which ~ "}'") }}
{% endmacro %}
