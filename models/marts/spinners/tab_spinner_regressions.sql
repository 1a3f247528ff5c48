with

shares as (
    select
        bands.*,
        gaps.build_day is not null as lacks_histograms
    from {{ ref('tab_spinner_shares') }} as bands
    left join {{ ref('int_spinners__gaps') }} as gaps on bands.build_day = gaps.build_day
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
        shares.lacks_histograms,
        cast(sum(shares.band_count) as bigint) as hit_count
    from shares
    inner join measures on shares.band_from_ms >= measures.from_ms
    group by shares.build_day, measures.measure, shares.client_count, shares.lacks_histograms
),

-- A day that lacks histograms has no baseline, and is no part of one.
with_baseline as (
    select
        *,
        if(lacks_histograms, null, sum(hit_count) over earlier) as baseline_hits,
        sum(client_count) over earlier as baseline_clients
    from days
    window earlier as (
        partition by measure, lacks_histograms order by build_day
        rows between 7 preceding and 1 preceding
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
        ) }} as z_score,
        lacks_histograms
    from with_baseline
)

select
    *,
    coalesce(z_score >= {{ var('spinner_regression_z') | float(none) }}, false) as is_regression
from scored
