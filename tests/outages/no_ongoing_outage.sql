{{ config(severity=var('outage_severity')) }}

select
    'Internet outage in ' || country_name
    || case when country_name != country_code then ' (' || country_code || ')' else '' end
    || ' since ' || first_day || '. ' || reason as message
from {{ ref('outage_alarms') }}
where is_ongoing and not is_muted
