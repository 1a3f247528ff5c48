with

built as (
    select
        day,
        {{ day_number('day') }} as day_number,
        concat_ws('|', day, countries.version, cities.version) as version
    from {{ built_partitions(ref('int_pageviews__country_views')) }} as countries
    inner join {{ built_partitions(ref('int_pageviews__city_days')) }} as cities using (day)
)

select
    today.day,
    md5(
        '{{ outage_thresholds() | join("|") }}'
        || {{ joined('past.version', '|', order_by='past.day') }}
    ) as version
from built as today
inner join built as past on past.day_number between today.day_number - 112 and today.day_number
group by today.day
