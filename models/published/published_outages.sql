with

days as (
    select * from {{ built_partitions(ref('int_outages__dark_cities')) }}
),

-- During an outage, a day's cities also depend on the day when views fell.
day_versions as (
    select
        day,
        version
    from days
    union all
    select
        outage_days.day,
        concat(outage_days.country_code, onset.day, onset.version) as version
    from {{ ref('int_outages__outage_days') }} as outage_days
    inner join days as onset on outage_days.first_low_day = onset.day
),

months as (
    select
        date_trunc('month', day)::date as month,
        md5({{ joined('day || version', ',', order_by='day, version') }}) as version
    from day_versions
    group by all
)

{{ mart_parts(ref('outage_cities'), by='month', versions='months') }}
union all
{{ whole_marts([
    ref('city_entropy'), ref('outage_signals'), ref('outage_alarms'), ref('outage_hours'),
]) }}
