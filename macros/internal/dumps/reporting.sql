{% macro report_on_dump(dump, days) %}
    {%- if not days %}{{ return('') }}{% endif -%}
    {%- set folder, readings = days[0].folder, tideline.dump_table(this, 'readings') -%}
    {%- set recent -%}
        select
            snapshot_date,
            problem,
            if(recipe = '{{ dump.recipe }}', unknown_fields, '[]') as unknown_fields,
            listed.reading_id is not null as is_listed,
            row_number() over (order by snapshot_date desc, readings.reading_id desc) = 1 as is_newest
        from {{ readings }} as readings
        left join {{ tideline.listed_readings() }} as listed on readings.reading_id = listed.reading_id
        qualify is_listed or is_newest or problem is not null
    {%- endset -%}
    {%- set recent = tideline.query_rows(recent) -%}

    {#- Of every kept day, since a field is seen only on lines that are new. -#}
    {%- set unknown = {} -%}
    {%- for reading in recent -%}
        {%- for name in fromjson(reading.unknown_fields) if not tideline.is_left_out(name, dump) -%}
            {%- do unknown.update({name: folder ~ ' has the unknown field ' ~ name ~ ', which is left out. Declare it for '
                ~ model.name ~ ', or list it in leave_out.'}) -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- do tideline.alert(tideline.messages_by_subject(unknown), kind='unknown_field') -%}

    {%- set just_read = days | selectattr('must_be_read') | map(attribute='snapshot_date') | list -%}
    {%- set passed_over = {} -%}
    {%- for reading in recent if reading.problem and not reading.is_newest and reading.snapshot_date in just_read -%}
        {%- do passed_over.update({reading.snapshot_date: tideline.held_back_message(folder, reading, reading.snapshot_date)}) -%}
    {%- endfor -%}
    {%- do tideline.alert(tideline.messages_by_subject(passed_over), kind='held_back_dump') -%}

    {%- for reading in recent | selectattr('is_newest') if reading.problem or not reading.is_listed -%}
        {%- set names = tideline.tables_delivered_from(model.unique_id) or [model.name] -%}
        {%- do run_query('select ' ~ tideline.fail(tideline.text_literal(
            tideline.held_back_message(folder, reading, names | join(',')) if reading.problem
            else folder ~ ' is back at ' ~ reading.snapshot_date ~ ', whose records are no longer kept. Nothing was'
                ~ ' delivered. Put the files of that day back, or add a newer dump, then run dbt build.'
        ))) -%}
    {%- endfor -%}
{% endmacro %}


{% macro held_back_message(folder, reading, confirmation) %}
    {{ return(
        'The ' ~ folder ~ ' dump of ' ~ reading.snapshot_date ~ ' ' ~ reading.problem ~ '. It is neither published nor delivered.'
        ~ ' Take it back with ' ~ tideline.withdraw_command(folder, 'day: ' ~ reading.snapshot_date) ~ ', or fetch it again.'
        ~ ' If it is right as it is, run once with TIDELINE_ALLOW_REMOVAL=' ~ confirmation ~ '.'
    ) }}
{% endmacro %}


{% macro is_left_out(name, dump) %}
    {%- for left_out in dump.leave_out if left_out == '*' or (name ~ '.').lower().startswith(left_out | lower ~ '.') -%}
        {{ return(true) }}
    {%- endfor -%}
    {{ return(false) }}
{% endmacro %}


{% macro messages_by_subject(messages) -%}
    {{ tideline.no_rows({'subject': 'string', 'message': 'string'}) }}
    {%- for subject, message in messages.items() %}
    union all select {{ tideline.text_literals([model.name ~ ' ' ~ subject, message]) }}
    {%- endfor %}
{%- endmacro %}
