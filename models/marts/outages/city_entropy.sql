with

country_days as (
    select * from {{ ref('int_pageviews__country_views') }}
    where hour is null
),

span as (
    select
        min(day) as first_day,
        {{ day_number('max(day)') }} - {{ day_number('min(day)') }} as day_count
    from country_days
),

steps as (
    select
        first_day,
        {{ integers(0, 'day_count') }} as days_after
    from span
),

calendar as (
    select first_day + days_after as day
    from steps
),

countries_seen as (
    select distinct country_code from country_days
)

select
    day,
    country_code,
    coalesce(known.country_name, country_code) as country_name,
    coalesce(country_days.entropy, 0) as entropy,
    coalesce(country_days.row_entropy, 0) as row_entropy,
    coalesce(country_days.view_count, 0) as view_count
from calendar
cross join countries_seen
left join country_days using (day, country_code)
left join {{ ref('countries') }} as known using (country_code)
