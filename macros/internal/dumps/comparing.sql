{% macro compare_days(dump, days) %}
    {%- set pending = tideline.query_rows(tideline.pending_days(dump)) -%}
    {#- An old day is read again while it is needed, if its files are still there. -#}
    {%- set at_hand = days | rejectattr('deleted_part') | selectattr('is_accepted') | map(attribute='snapshot_date') | list -%}
    {%- set needed = [] -%}
    {%- for day in pending -%}
        {%- set unlisted = [day.snapshot_date] * (not day.is_listed) + [day.previous_date] * (not day.is_previous_listed) -%}
        {%- if day.lacks_changes and not unlisted | reject('in', at_hand) | list %}{% do needed.extend(unlisted) %}{% endif -%}
        {%- if day.is_recent and not day.is_listed %}{% do needed.append(day.snapshot_date) %}{% endif -%}
    {%- endfor -%}
    {%- set restored = days | selectattr('snapshot_date', 'in', needed | select('in', at_hand) | list) | sort(attribute='snapshot_date') -%}
    {%- for day in restored %}{% do tideline.read_day(dump, day) %}{% endfor -%}

    {%- set pending = tideline.query_rows(tideline.pending_days(dump)) if restored else pending -%}
    {%- for day in pending if day.is_listed and day.is_previous_listed %}{% do tideline.compare_day(dump, day) %}{% endfor -%}
{% endmacro %}


{% macro pending_days(dump) -%}
with

comparisons as (
    select snapshot_date, diff_version, max(comparison_id) as comparison_id
    from {{ tideline.dump_table(this, 'change_counts') }}
    group by snapshot_date, diff_version
),

days as (
    select
        days.* except (parts, sizes),
        listed.reading_id is not null as is_listed,
        lag(listed.reading_id is not null, 1, true) over (order by days.snapshot_date) as is_previous_listed,
        days.recency <= {{ dump.keep_snapshots }} as is_recent,
        comparisons.comparison_id is null as lacks_changes,
        comparisons.comparison_id < greatest(days.reading_id, days.previous_reading_id) as was_read_again
    from ({{ tideline.accepted_days() }}) as days
    left join comparisons on days.snapshot_date = comparisons.snapshot_date and days.diff_version = comparisons.diff_version
    left join {{ tideline.listed_readings() }} as listed on days.reading_id = listed.reading_id
)

select * from days
where lacks_changes or (was_read_again and is_listed and is_previous_listed) or (is_recent and not is_listed)
{%- endmacro %}


{% macro compare_day(dump, day) %}
    {%- set log, counts = tideline.dump_table(this, 'change_log'), tideline.dump_table(this, 'change_counts') -%}
    {%- set old, new = tideline.list_of_reading(day.previous_reading_id), tideline.list_of_reading(day.reading_id) -%}
    {#- A field that one of the days was read without has not changed. -#}
    {%- set in_both = fromjson(day.read_columns) | select('in', fromjson(day.previous_columns or '[]')) | list -%}
    {%- set fields = {} -%}
    {%- for field in dump.fields if not field.is_key and dump.readings[field.column] in in_both -%}
        {%- do fields.update({field.name: field.stored_compared}) -%}
    {%- endfor -%}
    {%- set changes -%}
        select *, date '{{ day.snapshot_date }}' as snapshot_date
        from (
            {{ tideline.diff_records(
                old=tideline.listed_records(tideline.list_without(old, new)) ~ ' as gone',
                new=tideline.listed_records(tideline.list_without(new, old)) ~ ' as come',
                key=dump.fields | selectattr('is_key') | map(attribute='stored') | list,
                hash='content_hash',
                fields=fields
            ) }}
        ) as changes
        {#- Only then can hashes differ while no field does. Asking costs a second comparison. #}
        {% if fields | length < dump.fields | rejectattr('is_key') | list | length %}where changed_fields is distinct from ''{% endif %}
    {%- endset -%}
    {%- do tideline.drop_partitions(log, 'snapshot_date', [day.snapshot_date]) -%}
    {%- do tideline.append_rows(log, changes) -%}

    {#- The row of nulls records a comparison that found nothing. -#}
    {%- set counted -%}
        select * from {{ counts }} where snapshot_date != '{{ day.snapshot_date }}'
        union all
        select date '{{ day.snapshot_date }}', '{{ day.diff_version }}', {{ tideline.new_id() }}, *
        from (
            select change, changed_fields, count(*) from {{ log }}
            where snapshot_date = '{{ day.snapshot_date }}'
            group by change, changed_fields
            union all
            select null, null, 0
        ) as counted
    {%- endset -%}
    {%- do tideline.replace_table(counts, counted) -%}
{% endmacro %}
