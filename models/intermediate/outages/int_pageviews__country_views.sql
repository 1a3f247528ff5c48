-- depends_on: {{ ref('int_pageviews__day_versions') }}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day', 'versions': 'int_pageviews__day_versions'}
) }}

with

-- One pass gives each city's day, with no hour, and each country's hour, with no city.
totals as (
    select
        day,
        hour,
        country_code,
        city,
        sum(view_count)::bigint as view_count,
        sum(row_count)::bigint as row_count
    from {{ ref('int_pageviews__counted_hours') }}
    where {{ is_stale('day') }}
    group by grouping sets ((day, country_code, city), (day, country_code, hour))  -- noqa: PRS
)

select
    day,
    hour,
    country_code,
    sum(view_count)::bigint as view_count,
    case when hour is null then {{ shannon_entropy('view_count') }} end as entropy,
    case when hour is null then {{ shannon_entropy('row_count') }} end as row_entropy
from totals
where city is not null or hour is not null
group by day, hour, country_code
