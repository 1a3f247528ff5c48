{% macro prune_dump(dump) %}
    {%- set lists, log = tideline.dump_table(this, 'lists'), tideline.dump_table(this, 'change_log') -%}
    {%- set snapshots = tideline.dump_table(this, 'snapshots') -%}
    {%- set outdated -%}
        with

        -- One day more than is shown, so that the oldest of those can be corrected too.
        held_days as (
            select snapshot_date, reading_id from {{ snapshots }} order by snapshot_date desc limit {{ dump.keep_snapshots + 1 }}
        ),

        held_readings as (
            select reading_id from held_days
            union all
            select reading_id from {{ tideline.dump_table(this, 'readings') }}
            where not is_accepted and snapshot_date >= (select min(snapshot_date) from held_days)
        )

        select reading_id, null::date as snapshot_date
        from {{ tideline.listed_readings() }} as listed
        anti join held_readings using (reading_id)
        union all
        select distinct null::bigint, snapshot_date
        from {{ log }} as log
        anti join (select snapshot_date from {{ snapshots }} where has_changes) as logged_days using (snapshot_date)
    {%- endset -%}
    {%- set outdated = tideline.query_rows(outdated) -%}
    {%- set readings = outdated | map(attribute='reading_id') | select | list -%}
    {%- do tideline.drop_partitions(log, 'snapshot_date', outdated | map(attribute='snapshot_date') | select | list) -%}
    {%- do tideline.drop_partitions(lists, 'reading_id', readings) -%}
    {%- if readings %}{% do tideline.drop_unlisted_records() %}{% endif -%}
{% endmacro %}


{# The records that one reading stored are rewritten together, here and in the published copy, so
   that waits until most of them can go. #}
{% macro drop_unlisted_records() %}
    {%- set records = tideline.dump_table(this, 'records') -%}
    {%- set listed = tideline.listed_records(
        '(select block, bit_or(bits) as bits from ' ~ tideline.dump_table(this, 'lists') ~ ' group by block)'
    ) -%}
    {%- set sparse -%}
        select reading_id, coalesce(listed.count, 0) as count
        from (select reading_id, count(*) as count from {{ records }} group by reading_id) as stored
        left join (select reading_id, count(*) as count from {{ listed }} as records group by reading_id) as listed
            using (reading_id)
        where coalesce(listed.count, 0) <= 0.5 * stored.count
    {%- endset -%}
    {%- set sparse = tideline.query_rows(sparse) -%}
    {%- set thinned = sparse | selectattr('count') | map(attribute='reading_id') | list -%}
    {%- do tideline.drop_partitions(records, 'reading_id', sparse | rejectattr('count') | map(attribute='reading_id') | list) -%}
    {%- if thinned -%}
        {%- set kept = tideline.scratch_table(
            'kept_records', 'select * from ' ~ listed ~ ' as records where ' ~ tideline.is_one_of('reading_id', thinned)
        ) -%}
        {%- do tideline.overwrite_partitions(records, 'reading_id', thinned, kept) -%}
        {%- do tideline.drop_scratch_tables([kept]) -%}
    {%- endif -%}
{% endmacro %}
