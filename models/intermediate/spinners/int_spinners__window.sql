{{ config(materialized='ephemeral') }}

with

days as (
    select
        build_day,
        is_from_the_future,
        max(client_count) over () as busiest_count,
        sum(client_count) over onwards as count_onwards,
        min(lowest_client_id) over onwards != max(highest_client_id) over onwards
            as has_two_clients_onwards
    from {{ ref('int_spinners__build_days') }}
    window onwards as (order by build_day desc)
),

-- The newest day that more than a stray client or two have reached.
confirmed as (
    select
        max(build_day) filter (
            where has_two_clients_onwards and count_onwards >= busiest_count / 100
        ) as confirmed_day,
        -- With only a client or two a day, there is no crowd for a stray one to be far from.
        case when max(busiest_count) >= 3 then 7 else {{ spinner_window_days() }} end as grace
    from days
),

-- A new build starts with one client, so a later day counts if it is near and not from the future.
last_day as (
    select
        coalesce(
            max(days.build_day) filter (
                where
                days.build_day = confirmed.confirmed_day
                or (
                    not days.is_from_the_future
                    and coalesce(days.build_day - confirmed.grace <= confirmed.confirmed_day, true)
                )
            ),
            min(days.build_day)
        ) as last_day
    from days
    cross join confirmed
)

select
    last_day - {{ spinner_window_days() - 1 }} as first_day,
    last_day
from last_day
