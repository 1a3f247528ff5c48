{% macro day_before(dump, relation, columns) %}
    {%- set own_columns = dump.fields | map(attribute='column') | list + dump.fields | map(attribute='compared') | list
        + [dump.own.snapshot_date, dump.own.record_hash] -%}
    {%- if tideline.on_spark() or columns | reject('in', own_columns) | list %}{{ return(none) }}{% endif -%}
    {%- set readings = tideline.dump_table(relation, 'readings') -%}
    {%- set snapshots = tideline.dump_table(relation, 'snapshots') -%}
    {%- set found -%}
        with days as (
            select snapshots.*, readings.read_columns from {{ snapshots }} as snapshots inner join {{ readings }} as readings using (reading_id)
        )

        select
            earlier.snapshot_date as earlier_date,
            earlier.reading_id as earlier_id,
            newest.snapshot_date as newest_date,
            newest.reading_id as newest_id,
            -- A field that one of the days was read without is not in the log.
            newest.has_changes and newest.read_columns = earlier.read_columns as logs_every_change
        from days as newest
        inner join days as earlier on newest.previous_date = earlier.snapshot_date
        where newest.is_newest and earlier.is_kept and {{ tideline.only_picks_columns(this, relation) }}
    {%- endset -%}

    {%- for days in tideline.query_rows(found) -%}
        {%- set old, new = tideline.list_of_reading(days.earlier_id, relation), tideline.list_of_reading(days.newest_id, relation) -%}
        {%- set day = {'as_of': days.earlier_date | string} -%}
        {%- for name, list, date in [
            ('relation', old, days.earlier_date),
            ('gone', tideline.list_without(old, new), days.earlier_date),
            ('come', tideline.list_without(new, old), days.newest_date),
        ] -%}
            {%- do day.update({name:
                "(select date '" ~ date ~ "' as " ~ dump.own.snapshot_date ~ ', ' ~ tideline.public_columns(dump)
                ~ ' from ' ~ tideline.listed_records(list, relation) ~ ' as records)'
            }) -%}
        {%- endfor -%}
        {#- The log parts the names of fields with commas. -#}
        {%- if days.logs_every_change and ',' not in dump.fields | map(attribute='name') | join -%}
            {%- do day.update(tideline.light_changes(dump, relation, days.newest_date)) -%}
        {%- endif -%}
        {{ return(day) }}
    {%- endfor -%}
    {{ return(none) }}
{% endmacro %}


{# A field that changes in under a twentieth of the updates would cost the others more than it saves. #}
{% macro light_changes(dump, relation, date) %}
    {%- set restless -%}
        select field
        from {{ tideline.dump_table(relation, 'field_changes') }}
        inner join {{ tideline.dump_table(relation, 'snapshots') }} using (snapshot_date)
        where snapshot_date = '{{ date }}' and changed_count >= updated / 20
    {%- endset -%}
    {%- set names = tideline.query_rows(restless) | map(attribute='field') | list -%}
    {%- set fields = dump.fields | selectattr('name', 'in', names) | list -%}
    {%- set lightly_changed -%}
        (
            select * from {{ tideline.dump_table(relation, 'changes') }}
            where
                {{ dump.own.snapshot_date }} = '{{ date }}'
                and list_has_all([{{ tideline.text_literals(names) }}], string_split({{ dump.own.changed_fields }}, ','))
        )
    {%- endset -%}
    {{ return({
        'restless': fields | map(attribute='column') | list + fields | map(attribute='compared') | list,
        'lightly_changed': lightly_changed,
    }) }}
{% endmacro %}


{# Goes by the SQL that DuckDB keeps for each view, which has one spelling. #}
{% macro only_picks_columns(view, relation) -%}
    {%- set name = '(?:\\w+|"[^"]+")' -%}
    {%- set names = name ~ '(?:, ' ~ name ~ ')*' -%}
    {%- set picking = '^CREATE VIEW [\\w.]+ AS SELECT (?:' ~ names ~ '|\\*(?: EXCLUDE \\(' ~ names ~ '\\))?) FROM ([\\w.]+);$' -%}
    {{ tideline.text_literal(relation.schema ~ '.' ~ relation.identifier) }} in (
        with recursive picked_from (name) as (
            select {{ tideline.text_literal(view.schema ~ '.' ~ view.identifier) }}
            union
            select regexp_extract(views.sql, {{ tideline.text_literal(picking) }}, 1)
            from duckdb_views() as views
            inner join picked_from on picked_from.name = views.schema_name || '.' || views.view_name
            where views.database_name = current_database()
        )

        select name from picked_from
    )
{%- endmacro %}
