with

contents as (
    select
        *,
        {{ is_selected_ping() }} as is_selected
    from {{ ref('int_spinners__file_contents') }}
)

-- File names stay out: a file of one ping is often named after its client.
select
    contents.ping_day,
    contents.is_selected,
    cast(sum(contents.ping_count) as bigint) as ping_count,
    cast(sum(contents.missing_client_id_count) as bigint) as missing_client_id_count,
    cast(sum(contents.malformed_histogram_count) as bigint) as malformed_histogram_count,
    cast(sum(case when contents.build_day is null then contents.ping_count else 0 end) as bigint)
        as malformed_build_id_count,
    cast(sum(case when {{ is_from_the_future() }} then contents.ping_count else 0 end) as bigint)
        as future_build_count,
    cast(
        sum(case when contents.build_day > bounds.last_day then contents.ping_count else 0 end)
        as bigint
    ) as after_window_count
from contents
cross join {{ ref('int_spinners__window') }} as bounds
group by contents.ping_day, contents.is_selected
