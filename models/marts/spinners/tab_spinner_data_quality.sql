with

-- A ping that two files hold counts once.
counts as (
    select
        ping_day,
        build_day,
        is_selected,
        ping_count,
        missing_client_id_count,
        malformed_histogram_count
    from {{ ref('int_spinners__counted_contents') }}
    union all
    select
        ping_day,
        build_day,
        {{ is_selected_ping('channel', 'os_name') }} as is_selected,
        -ping_count as ping_count,
        -missing_client_id_count as missing_client_id_count,
        -malformed_histogram_count as malformed_histogram_count
    from {{ ref('int_spinners__repeated_pings') }}
),

contents as (
    select
        files.*,
        bounds.last_day,
        {{ is_from_the_future('files.build_day', 'files.ping_day') }} as is_from_the_future
    from counts as files
    cross join {{ ref('int_spinners__window') }} as bounds
)

-- File names stay out: a file of one ping is often named after its client.
select
    ping_day,
    is_selected,
    sum(ping_count)::bigint as ping_count,
    sum(missing_client_id_count)::bigint as missing_client_id_count,
    sum(malformed_histogram_count)::bigint as malformed_histogram_count,
    sum(if(build_day is null, ping_count, 0))::bigint as malformed_build_id_count,
    sum(if(is_from_the_future, ping_count, 0))::bigint as future_build_count,
    sum(if(build_day > last_day, ping_count, 0))::bigint as after_window_count
from contents
group by ping_day, is_selected
