{{ config(
    materialized='incremental_partitions',
    on_schema_change='append_new_columns',
    meta={
        'partition_by': 'source_file',
        'versions': 'stg_pageviews__files',
        'also_partition_by': ['day'],
    }
) }}

{% set files = fetch_files(files_to_stage(ref('stg_pageviews__files'))) %}

with

pageview_files as (
    select
        row_number() over (order by source_file)::integer as file_number,
        source_file,
        folder || '/' || file_name as shown_name,
        {%- for column in ['year', 'month', 'day', 'hour'] %}
            {{ whole_number(folder_value('source_file', column)) }} as {{ column }},
        {%- endfor %}
        {{ folder_value('source_file', 'agent_type') }} as agent_type,
        {{ folder_value('source_file', 'country_code') }} as country_code
    from {{ file_rows(files) }}
),

file_rows as (
    {{ read_pageviews(files, numbered_files='pageview_files') }}
),

-- Files go by number here: a path in each of millions of groups would not fit in memory.
city_hours as (
    select
        file_number,
        case
            when year between 1990 and 2099 and month between 1 and 12 and day between 1 and 31
                then {{ date_or_null('year', 'month', 'day') }}
        end as day,
        case when hour between 0 and 23 then hour when hour is not null then -1 end::tinyint
            as hour,
        upper(trim(country_code)) as country_code,
        nullif(nullif(trim(subdivision), ''), 'Unknown') as subdivision,
        coalesce(nullif(trim(city), ''), 'Unknown') as city,
        sum(greatest(view_count, 0)) as view_count,
        min(view_count) as lowest_count,
        count(*) as row_count
    from file_rows
    where
        (agent_type = 'user' or lower(trim(agent_type)) = 'user')
        and trim(country_code) not in ('', '--')
    group by all
),

checked as (
    select
        city_hours.*,
        pageview_files.source_file,
        pageview_files.shown_name,
        case
            when city_hours.day is null
                then 'no valid year, month and day, in its columns or its folders'
            when city_hours.hour < 0 then 'an hour that is not a whole number from 0 to 23'
            when city_hours.lowest_count = {{ not_a_number() }} or city_hours.view_count > 1e15
                then 'a view_count that is not a plain whole number, such as 1200'
        end as problem
    from city_hours
    inner join pageview_files on city_hours.file_number = pageview_files.file_number
)

select
    source_file,
    day,
    hour,
    country_code,
    city,
    case
        when problem is null then view_count::bigint
        else {{ refuse(
            "shown_name || ' has a row for ' || city || ', ' || country_code || ' with ' || problem"
        ) }}
    end as view_count,
    row_count,
    coalesce(lowest_count < 0, false) as has_negative_count,
    {% if has_partitions() -%}
        (select coalesce(max(staged.load_number), 0) + 1 from {{ this }} as staged)
    {%- else -%}
        1
    {%- endif %} as load_number,
    subdivision
from checked
