{{ config(materialized='view') }}

-- It refers to none of the models in models/alerts/, which fill the log. So it can be built with
-- any one source, and still answers when some of them have failed.

with

logged as (
    {{ plugin_log(source('tideline', 'alert_log')) }}
)

select
    alert_id,
    source_name,
    kind,
    subject,
    severity,
    is_open,
    first_day,
    last_day,
    message,
    raised_at,
    announced_at
from logged
