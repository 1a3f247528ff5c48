{{ config(severity='warn') }}

with

file_hours as (
    select * from {{ ref('stg_pageviews__file_hours') }}
),

mixed_days as (
    select day from file_hours
    where is_counted
    group by day
    having
        count(hour) between 1 and count(*) - 1
        and max(arrival) = (select max(newest.arrival) from file_hours as newest)
)

select
    'Pageviews may be counted twice on ' || max(day) || ', which has rows both with and'
    || ' without an hour. If they repeat each other, withdraw one kind.' as message
from mixed_days
having count(*) > 0

union all

select
    'Negative view counts were read as zero in ' || count(distinct source_file)
    || ' of the new pageview files, such as ' || min(source_file) || '.' as message
from file_hours
where has_negative_count and arrival = (select max(newest.arrival) from file_hours as newest)
having count(*) > 0
