-- The build days to bisect first: flagged regressions, by how many more clients they hit.
select
    build_day,
    measure,
    baseline_share,
    hit_share,
    round((hit_share - baseline_share) * client_count) as extra_clients
from {{ ref('tab_spinner_regressions') }}
where is_regression
order by extra_clients desc
