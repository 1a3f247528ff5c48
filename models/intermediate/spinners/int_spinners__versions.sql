{% set chosen = [var('spinner_channel'), var('spinner_system')] %}

with

files as (
    select
        build_day,
        source_file,
        -- A file's days are counted one by one.
        max(version) || sum(ping_count) as version
    from {{ ref('int_spinners__counted_contents') }}
    where build_day is not null and is_selected
    group by build_day, source_file
)

select
    build_day,
    {{ combined_version('files', settings=chosen) }} as version
from files
group by build_day
