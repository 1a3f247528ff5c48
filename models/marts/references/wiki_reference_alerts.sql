with

totals as (
    select
        *,
        page_count - page_count_change as previous_page_count,
        error_count - error_count_change as previous_error_count,
        errors_per_page - errors_per_page_change as previous_errors_per_page
    from {{ ref('wiki_reference_totals') }}
),

snapshots as (
    select
        snapshot,
        row_number() over (order by snapshot desc) as age
    from (select distinct snapshot from totals) as dates
),

sightings as (
    select
        totals.snapshot,
        totals.wiki_db,
        totals.page_count,
        snapshots.age,
        lead(snapshots.age, 1, 0) over (partition by totals.wiki_db order by totals.snapshot)
            as next_age
    from totals
    inner join snapshots on totals.snapshot = snapshots.snapshot
),

alerts as (
    -- After three snapshots without it, a wiki is taken to have closed.
    select
        snapshots.snapshot,
        sightings.wiki_db,
        'wiki missing' as alert,
        sightings.snapshot as previous_snapshot,
        sightings.page_count as previous_count,
        0 as current_count
    from sightings
    inner join snapshots
        on
            snapshots.age between sightings.age - 3 and sightings.age - 1
            and sightings.next_age < snapshots.age

    union all

    select
        snapshot,
        wiki_db,
        'pages fell' as alert,
        previous_snapshot,
        previous_page_count as previous_count,
        page_count as current_count
    from totals
    where -page_count_change > previous_page_count * {{ var('reference_page_drop') }}

    union all

    -- Per page, so that growth is no jump; ten at least, so that one edit on a small wiki is none.
    select
        snapshot,
        wiki_db,
        'errors jumped' as alert,
        previous_snapshot,
        previous_error_count as previous_count,
        error_count as current_count
    from totals
    where
        errors_per_page_change > previous_errors_per_page * {{ var('reference_error_rise') }}
        and error_count_change >= 10
)

select
    alerts.*,
    snapshots.age = 1 as is_newest_snapshot,
    concat(
        alerts.wiki_db, ' on ', alerts.snapshot, ': ', alerts.alert, ' (', alerts.previous_count,
        ' on ', alerts.previous_snapshot, ', now ', alerts.current_count, ').'
    ) as message
from alerts
inner join snapshots on alerts.snapshot = snapshots.snapshot
