{% set chosen = [var('spinner_channel'), var('spinner_system')] %}

with

file_days as (
    select distinct
        source_file,
        build_day
    from {{ ref('int_spinners__file_contents') }}
    where build_day is not null and {{ is_selected_ping('channel', 'os_name') }}
)

select
    file_days.build_day,
    {{ combined_version('files', settings=chosen) }} as version
from file_days
inner join {{ built_partitions(ref('int_spinners__file_contents')) }} as files
    on file_days.source_file = files.source_file
group by file_days.build_day
