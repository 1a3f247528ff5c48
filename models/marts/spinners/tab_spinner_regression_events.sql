with

judged as (
    select
        *,
        dense_rank() over (order by build_day desc) as age
    from {{ ref('tab_spinner_regressions') }}
    where not lacks_histograms
),

-- One build day that is not flagged, as a small one may not be, does not split a regression.
starts as (
    select
        *,
        coalesce(lag(age) over (order by build_day, measure) > age + 2, true) as is_start
    from judged
    where is_regression
),

flagged as (
    select
        *,
        max(case when is_start then build_day end) over (order by build_day) as first_day
    from starts
),

events as (
    select
        first_day,
        max(build_day) as last_day,
        min(age) <= 2 as is_ongoing,
        max(z_score) as z_score
    from flagged
    group by first_day
),

-- The measure that rose most clearly speaks for the event.
leading_measures as (
    select
        first_day,
        min(flagged.measure) as measure
    from flagged
    inner join events using (first_day, z_score)
    group by first_day
),

-- All its days are held to the baseline of the first, which the regression has not yet raised.
totals as (
    select
        first_day,
        judged.measure,
        min_by(judged.baseline_share, judged.build_day) as share_before,
        sum(judged.client_count)::bigint as client_count,
        sum(judged.hit_count)::bigint as affected_count
    from events
    inner join leading_measures using (first_day)
    inner join judged
        on
            leading_measures.measure = judged.measure
            and judged.build_day between first_day and events.last_day
    group by first_day, judged.measure
)

select
    first_day,
    events.last_day,
    events.is_ongoing,
    totals.measure,
    totals.share_before,
    totals.affected_count / totals.client_count as share,
    events.z_score,
    totals.client_count,
    totals.affected_count,
    round(totals.affected_count - totals.share_before * totals.client_count)::bigint as extra_count,
    severity.channel,
    severity.system
from events
inner join totals using (first_day)
inner join {{ ref('tab_spinner_severity') }} as severity on first_day = severity.build_day
