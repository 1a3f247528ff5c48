-- depends_on: {{ ref('int_pageviews__day_versions') }}
{{ config(
    materialized='incremental_partitions',
    meta={'partition_by': 'day', 'versions': 'int_pageviews__day_versions'}
) }}

with

-- One pass gives each city's day, with no hour, and each country's hour, with no city.
totals as {{ materialized() }} (
    select
        day,
        hour,
        country_code,
        subdivision,
        city,
        sum(view_count)::bigint as view_count,
        sum(row_count)::bigint as row_count
    from {{ ref('int_pageviews__counted_hours') }}
    where {{ is_stale('day') }}
    group by grouping sets (  -- noqa: PRS
        (day, country_code, subdivision, city), (day, country_code, hour)
    )
),

-- Wikimedia's measure goes by a city's name alone.
name_totals as (
    select
        day,
        country_code,
        sum(row_count) as row_count
    from totals
    where city is not null
    group by day, country_code, city
),

row_entropies as (
    select
        day,
        country_code,
        {{ shannon_entropy('row_count') }} as row_entropy
    from name_totals
    group by day, country_code
)

select
    day,
    totals.hour,
    country_code,
    sum(totals.view_count)::bigint as view_count,
    case when totals.hour is null then {{ shannon_entropy('totals.view_count') }} end as entropy,
    case when totals.hour is null then max(row_entropies.row_entropy) end as row_entropy
from totals
inner join row_entropies using (day, country_code)
where totals.city is not null or totals.hour is not null
group by day, totals.hour, country_code
