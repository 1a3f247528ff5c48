{% macro judge_days(dump, days) %}
    {%- set readings = tideline.dump_table(this, 'readings') -%}
    {%- do tideline.replace_table(readings, tideline.live_readings(days)) -%}
    {%- set all = tideline.query_rows(
        'select reading_id, snapshot_date, sizes, is_accepted from ' ~ readings
        ~ ' where exists (select 1 from ' ~ readings ~ ' where not is_accepted)'
    ) -%}
    {%- if not all %}{{ return('') }}{% endif -%}

    {%- set question = {
        'readings': all, 'max_shrink': dump.max_shrink, 'max_loss': dump.max_loss,
        'names': [model.name] + tideline.tables_delivered_from(model.unique_id),
    } -%}
    {%- set verdicts = tideline.local_rows('select unnest(judge_readings(' ~ tideline.local_literal(tojson(question)) ~ '), recursive := true)') -%}
    {%- set judged -%}
        select
            * except (is_accepted, problem),
            is_accepted or {{ tideline.is_one_of('reading_id', verdicts | rejectattr('problem') | map(attribute='reading_id') | list) }}
                as is_accepted,
            case
                {%- for one in verdicts %}
                when reading_id = {{ one.reading_id }} then {{ tideline.text_literal(one.problem) if one.problem else 'null' }}
                {%- endfor %}
            end::string as problem
        from {{ readings }}
    {%- endset -%}
    {%- do tideline.replace_table(readings, judged) -%}
{% endmacro %}


{# The last reading of each day's present content. While that is held back, the accepted one stays too. #}
{% macro live_readings(days) -%}
    {%- set contents = [] -%}
    {%- for day in days %}{% do contents.append(day.snapshot_date ~ day.content) %}{% endfor -%}
    select * except (is_wanted)
    from (
        select *, {{ tideline.is_one_of('snapshot_date::string || content', contents) }} as is_wanted
        from {{ tideline.dump_table(this, 'readings') }}
        where {{ tideline.is_one_of('snapshot_date', days | map(attribute='snapshot_date') | list) }}
    ) as readings
    qualify
        reading_id = max(if(is_wanted, reading_id, null)) over (partition by snapshot_date)
        or (
            reading_id = max(if(is_accepted, reading_id, null)) over (partition by snapshot_date)
            and not max(is_wanted and is_accepted) over (partition by snapshot_date)
        )
{%- endmacro %}
