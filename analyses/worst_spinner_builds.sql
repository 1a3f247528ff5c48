select
    first_day,
    measure,
    share_before,
    share,
    extra_count
from {{ ref('tab_spinner_regression_events').include(database=false) }}
order by extra_count desc
