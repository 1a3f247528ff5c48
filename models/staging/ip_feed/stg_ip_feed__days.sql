{{ config(materialized='table', post_hook="{{ check_ip_days() }}") }}

with

files as (
    select
        *,
        {{ date_in_path('file_name') }} as snapshot_date
    from {{ ref('stg_ip_feed__files') }}
),

staged as (
    select
        snapshot_date,
        {{ json_field('version', 'content') }} as content,
        {{ json_field('version', 'is_held') }}::boolean as is_held,
        {{ typed_json(
            json_field('version', 'parts'), [{'source_file': 'text', 'checksum': 'text'}]
        ) }} as parts
    from ({{ ip_feed_built_days('staging', 'stg_ip_feed__records') }}) as built
),

counted as (
    {{ ip_feed_built_days('intermediate', 'int_ip_feed__change_counts') }}
),

-- The same content under two names is one part.
present_parts as (
    select * from files
    where is_present and not is_withdrawn
    qualify row_number() over (partition by snapshot_date, checksum order by source_file) = 1
),

staged_parts as (
    select
        snapshot_date,
        {{ unnested('parts') }} as part
    from staged
),

-- Deleting a file does not take it out of its day. Replacing or withdrawing it does.
deleted_parts as (
    select
        staged_parts.snapshot_date,
        staged_parts.part.source_file,
        staged_parts.part.checksum
    from staged_parts
    inner join files on staged_parts.part.source_file = files.source_file
    anti join present_parts
        on
            staged_parts.snapshot_date = present_parts.snapshot_date
            and staged_parts.part.checksum = present_parts.checksum
    where not files.is_present and not files.is_withdrawn
),

parts as (
    select
        snapshot_date,
        source_file,
        checksum,
        {{ struct_of({'file_name': 'file_name', 'path': 'path', 'read_path': 'read_path'}) }}
            as present_file
    from present_parts
    union all
    select
        *,
        null as present_file
    from deleted_parts
),

days as (
    select
        snapshot_date,
        md5({{ joined('checksum', ',', order_by='checksum') }}) as content,
        {{ collected(struct_of({'source_file': 'source_file', 'checksum': 'checksum'})) }} as parts,
        {{ collected('present_file') }} as files,
        min(source_file) filter (where present_file is null) as deleted_part
    from parts
    group by snapshot_date
),

compared as (
    select
        days.*,
        staged.parts as staged_parts,
        coalesce(days.content != staged.content, true) as is_changed,
        coalesce(staged.is_held, false) or days.deleted_part is null as is_available,
        row_number() over (order by days.snapshot_date desc) as recency,
        {{ diff_version('days.snapshot_date', 'days.content') }}
        != coalesce(counted.version, '') as lacks_diff
    from days
    left join staged on days.snapshot_date = staged.snapshot_date
    left join counted on days.snapshot_date = counted.snapshot_date
),

-- One day more than is kept, so that the oldest kept day can be corrected too. An older day is
-- held, or read again, only until it has been compared with a neighbour that changed.
planned as (
    select
        *,
        is_available and (
            is_changed
            or recency <= {{ keep_snapshots() }} + 1
            or (lacks_diff and lag(is_available, 1, true) over by_date)
            or lead(lacks_diff and is_available, 1, false) over by_date
        ) as is_held
    from compared
    window by_date as (order by snapshot_date)
)

select
    snapshot_date,
    {{ json_of(struct_of({
        'content': 'content', 'is_held': 'is_held', 'parts': 'if(is_changed, parts, staged_parts)'
    })) }} as version,
    case when is_held then files end as files,
    case when is_changed then deleted_part end as missing_part
from planned
