with

error_sums as (
    select * from {{ ref('int_references__name_sums') }}
    where kind = 'error'
),

totals as (
    select * from {{ ref('wiki_reference_totals') }}
    where error_count is not null
),

-- Each snapshot takes its own errors and its predecessor's, so a type that was fixed shows as zero.
compared as (
    select
        totals.snapshot,
        totals.wiki_db,
        error_sums.entry_name as error_type,
        totals.error_count_change is not null as is_comparable,
        sum(case when error_sums.snapshot = totals.snapshot then error_sums.page_count else 0 end)
            as page_count,
        sum(case when error_sums.snapshot = totals.snapshot then error_sums.total else 0 end)
            as error_count,
        sum(case when error_sums.snapshot < totals.snapshot then error_sums.total else 0 end)
            as previous_count
    from totals
    inner join error_sums
        on
            totals.wiki_db = error_sums.wiki_db
            and error_sums.snapshot in (totals.snapshot, totals.previous_snapshot)
    group by totals.snapshot, totals.wiki_db, error_sums.entry_name, totals.error_count_change
)

select
    snapshot,
    wiki_db,
    error_type,
    cast(page_count as bigint) as page_count,
    cast(error_count as bigint) as error_count,
    case when is_comparable then cast(error_count - previous_count as bigint) end
        as error_count_change
from compared
