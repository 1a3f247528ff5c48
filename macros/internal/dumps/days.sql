{% macro wanted_days(dump, files) -%}
{%- set readings = tideline.dump_table(this, 'readings') -%}
{%- set part_type = [{'source_file': 'text', 'checksum': 'text'}] -%}
{#- A dump may be named in another time zone. -#}
{%- set latest = run_started_at.date() + modules.datetime.timedelta(days=1) -%}
{%- set again = var('read_again', []) -%}
{%- set again = ([again] if again is string or again is not iterable else again) | map('string') | map('replace', '-', '') | list -%}
with

files as (
    select *, {{ tideline.date_in_path('file_name') }} as snapshot_date from {{ files }}
),

-- The same content under two names is one part.
present_parts as (
    select * from files
    where is_present and not is_withdrawn
    qualify row_number() over (partition by snapshot_date, checksum order by source_file) = 1
),

read_parts as (
    select snapshot_date, {{ tideline.unnested(tideline.typed_json('parts', part_type)) }} as part
    from (select snapshot_date, max_by(parts, reading_id) as parts from {{ readings }} group by snapshot_date) as newest
),

-- Deleting a file does not take it out of its day. Replacing or withdrawing it does.
deleted_parts as (
    select read_parts.snapshot_date, read_parts.part.source_file, read_parts.part.checksum
    from read_parts
    left join files on read_parts.part.source_file = files.source_file
    anti join present_parts
        on read_parts.snapshot_date = present_parts.snapshot_date and read_parts.part.checksum = present_parts.checksum
    where not coalesce(files.is_present or files.is_withdrawn, false)
),

parts as (
    select
        snapshot_date,
        source_file,
        checksum,
        {{ tideline.struct_of({
            'source_file': 'source_file', 'folder': 'folder', 'file_name': 'file_name', 'file_format': 'file_format',
            'path': 'path', 'read_path': 'read_path',
        }) }} as present_file,
        case
            {%- for condition, problem in [
                (tideline.matches('file_name', dump.partial_files) if dump.partial_files else 'false',
                    "' holds only some records, and is no daily dump'"),
                ('snapshot_date is null', "' has no date (20230625 or 2023-06-25) in its name or its folder''s'"),
                ("snapshot_date > '" ~ latest ~ "'", "' is dated ' || snapshot_date || ', in the future'"),
            ] %}
            when {{ condition }} then {{ tideline.refuse(
                "folder || '/' || file_name || " ~ problem, advice="'Rename the file or remove it, then run dbt build.'"
            ) }}
            {%- endfor %}
        end::string as refusal
    from present_parts
    union all
    select *, null as present_file, null as refusal from deleted_parts
),

days as (
    select
        snapshot_date,
        md5({{ tideline.joined('checksum', ',', order_by='checksum') }}) as content,
        {{ tideline.collected(tideline.struct_of({'source_file': 'source_file', 'checksum': 'checksum'})) }} as parts,
        {{ tideline.collected('present_file') }} as files,
        min(source_file) filter (where present_file is null) as deleted_part,
        max(refusal) as refusal
    from parts
    group by snapshot_date
),

last_readings as (
    select
        snapshot_date,
        content,
        max(is_accepted) as is_accepted,
        max_by(recipe, reading_id) as recipe,
        max(reading_id) as reading_id
    from {{ readings }}
    group by snapshot_date, content
)

select
    days.*,
    (select max(folder) from files) as folder,
    coalesce(last_readings.is_accepted, false) as is_accepted,
    last_readings.reading_id is null or (
        days.deleted_part is null
        and listed.reading_id is not null
        and {{ 'true' if 'all' in again else "(last_readings.recipe != '" ~ dump.recipe ~ "' or "
            ~ tideline.is_one_of("replace(days.snapshot_date::string, '-', '')", again) ~ ')' }}
    ) as must_be_read
from days
left join last_readings on days.snapshot_date = last_readings.snapshot_date and days.content = last_readings.content
left join {{ tideline.listed_readings() }} as listed on last_readings.reading_id = listed.reading_id
{%- endmacro %}


{% macro listed_readings() -%}
    (select distinct reading_id from {{ tideline.dump_table(this, 'lists') }})
{%- endmacro %}


{% macro accepted_days() -%}
    select
        *,
        lag(snapshot_date) over by_date as previous_date,
        lag(reading_id) over by_date as previous_reading_id,
        lag(read_columns) over by_date as previous_columns,
        coalesce(lag(content) over by_date, '') || '>' || content as diff_version,
        row_number() over (order by snapshot_date desc) as recency
    from (
        select * from {{ tideline.dump_table(this, 'readings') }}
        where is_accepted
        qualify row_number() over (partition by snapshot_date order by reading_id desc) = 1
    ) as readings
    window by_date as (order by snapshot_date)
{%- endmacro %}


{% macro counted_days(dump) -%}
with

days as (
    {{ tideline.accepted_days() }}
),

totals as (
    select
        snapshot_date,
        diff_version,
        max(comparison_id) as comparison_id,
        sum(if(change = 'inserted', record_count, 0))::bigint as inserted,
        sum(if({{ tideline.counted_fields('changed_fields', dump) }} != '', record_count, 0))::bigint as updated,
        sum(if(change = 'removed', record_count, 0))::bigint as removed
    from {{ tideline.dump_table(this, 'change_counts') }}
    group by snapshot_date, diff_version
)

-- A day whose neighbour changed after both were deleted has no counts that still hold.
select
    days.snapshot_date,
    days.previous_date,
    days.record_count,
    totals.inserted,
    totals.updated,
    totals.removed,
    days.record_count - totals.inserted - totals.updated as unchanged,
    days.recency = 1 as is_newest,
    days.recency <= {{ dump.keep_snapshots }} and listed.reading_id is not null as is_kept,
    days.recency <= {{ dump.keep_changes }} and totals.comparison_id is not null as has_changes,
    days.reading_id,
    totals.comparison_id
from days
left join totals on days.snapshot_date = totals.snapshot_date and days.diff_version = totals.diff_version
left join {{ tideline.listed_readings() }} as listed on days.reading_id = listed.reading_id
{%- endmacro %}
