{{ config(severity='warn') }}

select
    if(country_name = country_code, country_code, country_name || ' (' || country_code || ')')
    || ' has no data for ' || if(view_count > 0, 'the newest hours of ', '') || day
    || ': a blackout or a late file. It counts as an outage once a later day has come.' as message
from {{ ref('outage_signals') }}
where status = 'no data' and coverage > 0
