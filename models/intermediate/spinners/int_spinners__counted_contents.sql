{{ config(materialized='ephemeral') }}

select
    contents.*,  -- noqa: AM04
    files.version,
    {{ is_selected_ping('contents.channel', 'contents.os_name') }} as is_selected
from {{ ref('int_spinners__file_contents') }} as contents
inner join {{ ref('int_spinners__counted_files') }} as files
    on
        contents.source_file = files.source_file
        and contents.ping_day is not distinct from files.ping_day
where files.is_counted
