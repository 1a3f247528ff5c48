with

shares as (
    select * from {{ ref('tab_spinner_shares') }}
),

measures as (
    select
        'affected' as measure,
        0 as from_ms
    union all
    select
        'over one second' as measure,
        1000 as from_ms
),

days as (
    select
        shares.build_day,
        measures.measure,
        shares.client_count,
        cast(sum(shares.band_count) as bigint) as hit_count
    from shares
    inner join measures on shares.band_from_ms >= measures.from_ms
    group by shares.build_day, measures.measure, shares.client_count
),

with_baseline as (
    select
        *,
        sum(hit_count) over earlier as baseline_hits,
        sum(client_count) over earlier as baseline_clients
    from days
    window earlier as (
        partition by measure order by build_day rows between 7 preceding and 1 preceding
    )
),

scored as (
    select
        build_day,
        measure,
        client_count,
        hit_count,
        hit_count / client_count as hit_share,
        baseline_hits / baseline_clients as baseline_share,
        {{ rise_in_standard_errors(
            'hit_count', 'client_count', 'baseline_hits', 'baseline_clients'
        ) }} as z_score
    from with_baseline
)

select
    *,
    coalesce(z_score >= {{ var('spinner_regression_z') | float(none) }}, false) as is_regression
from scored
