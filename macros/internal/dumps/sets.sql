{# One scan of the newest day finds the distinct lists for all its `dump_list` models, and none is
   needed while that day stays the same. #}
{% macro refresh_sets(dump) %}
    {%- set columns = dump.fields | selectattr('is_list') | map(attribute='stored') | list -%}
    {%- if not columns %}{{ return('') }}{% endif -%}

    {%- set sets = tideline.dump_table(this, 'sets') -%}
    {%- set newest = tideline.query_rows(
        'select max(reading_id) as id from ' ~ tideline.dump_table(this, 'snapshots') ~ ' semi join '
        ~ tideline.listed_readings() ~ ' as listed using (reading_id) where is_newest'
    )[0].id -%}
    {%- set version = tideline.text_literal(newest ~ ' ' ~ local_md5(tojson([columns, dump.layout]))) -%}
    {%- set distinct_sets -%}
        select {{ version }} as version, {{ columns | join(', ') }}
        from {{ tideline.listed_records(tideline.list_of_reading(newest)) }} as records
        group by grouping sets (({{ columns | join('), (') }}))
    {%- endset -%}
    {%- if not (load_relation(sets) and tideline.query_rows(
        'select 1 as found from ' ~ sets ~ ' where version = ' ~ version ~ ' limit 1'
    )) -%}
        {%- do tideline.replace_table(sets, distinct_sets) -%}
    {%- endif -%}
{% endmacro %}
