{{ config(incremental_strategy='delete+insert', unique_key='source_file') }}

with

city_hours as {{ not_materialized() }} (
    select * from {{ ref('stg_pageviews__city_hours') }}
),

staged as (
    select
        built.source_file,
        built.version,
        files.is_present
    from {{ built_partitions(ref('stg_pageviews__city_hours')) }} as built
    inner join {{ ref('stg_pageviews__files') }} as files on built.source_file = files.source_file
),

known as (
    {% if is_incremental() -%}
        select * from {{ this }}
    {%- else -%}
        select
            null::string as source_file,
            null::string as version,
            null::date as day,
            null::tinyint as hour,
            null::string as fingerprint,
            null::bigint as view_count,
            null::boolean as has_negative_count,
            null::integer as load_number,
            null::integer as arrival,
            null::string as overlap,
            null::boolean as is_replaced,
            null::boolean as is_counted
        where false
    {%- endif %}
),

-- A replaced file that is put back arrives anew.
kept as (
    select
        known.*,
        staged.is_present
    from known
    inner join staged on known.source_file = staged.source_file and known.version = staged.version
    qualify
        not bool_or(known.is_replaced and staged.is_present) over (partition by known.source_file)
),

arrived_files as (
    select * from staged
    where source_file not in (select kept.source_file from kept)
),

-- The first load that is not summed up yet. The scan skips the rows of earlier ones.
unseen as (
    select
        least(
            max(known.load_number) + 1,
            min(case when known.is_replaced and staged.is_present then known.load_number end)
        ) as load_number
    from known
    inner join staged on known.source_file = staged.source_file and known.version = staged.version
),

summaries as (
    select
        source_file,
        day,
        hour,
        bool_or(has_negative_count) as has_negative_count,
        max(load_number) as load_number,
        count(*) as city_count,
        sum(view_count)::bigint as view_count,
        concat_ws(
            '|', count(*), sum(view_count), sum(row_count), max(view_count),
            sum(view_count % 251 * (view_count % 241 + length(city))),
            min(country_code), max(country_code), min(city), max(city)
        ) as figures
    from city_hours
    where
        load_number >= (select coalesce(max(unseen.load_number), 0) from unseen)
        and source_file in (select arrived_files.source_file from arrived_files)
    group by source_file, day, hour
),

-- A handful of cities can agree by chance, so there only the same bytes make a copy.
arrived as (
    select
        arrived_files.*,
        summaries.day,
        summaries.hour,
        summaries.view_count,
        summaries.has_negative_count,
        summaries.load_number,
        md5(concat_ws(
            '|', summaries.day, summaries.hour, summaries.figures,
            case when summaries.city_count < 5 then arrived_files.version end
        )) as fingerprint
    from arrived_files
    left join summaries on arrived_files.source_file = summaries.source_file
),

-- What some file in the folder holds now.
at_hand as (
    select fingerprint from arrived
    union
    select fingerprint from kept
    where is_present
),

earlier as (
    select
        *,
        fingerprint not in (select at_hand.fingerprint from at_hand) as is_gone
    from kept
    where is_counted
),

-- New content, as against a copy of what is counted.
fresh as (
    select * from arrived
    where fingerprint not in (select earlier.fingerprint from earlier)
    qualify row_number() over (partition by fingerprint order by source_file) = 1
),

-- What a file held before it was changed in place.
corrected as (
    select * from known
    where
        is_counted
        and source_file in (select arrived_files.source_file from arrived_files)
        and fingerprint not in (select at_hand.fingerprint from at_hand)
),

-- noqa: disable=AL03,LT02,LT05,LT09,RF02,ST05
old_hours as (
    select * from earlier
    semi join fresh
        on earlier.day = fresh.day and earlier.hour is not distinct from fresh.hour
),

new_hours as (
    select * from fresh
    semi join old_hours
        on fresh.day = old_hours.day and fresh.hour is not distinct from old_hours.hour
),

compared_rows as (
    select city_hours.*, coalesce(city_hours.hour, -1) as period, sides.fingerprint, sides.is_gone
    from city_hours
    inner join (
        select source_file, day, hour, fingerprint, is_gone from old_hours
        union all
        select source_file, day, hour, null, null from new_hours
    ) as sides
        on
            city_hours.source_file = sides.source_file
            and city_hours.day = sides.day
            and city_hours.hour is not distinct from sides.hour
),

new_cities as (
    select day, period, country_code, city, sum(view_count) as new_views
    from compared_rows
    where fingerprint is null
    group by day, period, country_code, city
),

-- A deleted file about other places than the new ones has no part in a rewrite.
old_cities as (
    select
        *,
        is_gone and 2 * sum(case when new_views is not null then view_count else 0 end) over file_hour
            >= sum(view_count) over file_hour as is_candidate
    from compared_rows
    left join new_cities using (day, period, country_code, city)
    where fingerprint is not null
    window file_hour as (partition by fingerprint)
),

old_totals as (
    select
        day,
        period,
        is_candidate,
        sum(old_views) as old_views,
        sum(least(old_views, coalesce(new_views, 0))) as repeated_views
    from (
        select day, period, is_candidate, sum(view_count) as old_views, max(new_views) as new_views
        from old_cities
        group by day, period, is_candidate, country_code, city
    ) as cities
    group by day, period, is_candidate
),

-- What a corrected file held before is not news.
gains as (
    select day, coalesce(hour, -1) as period, sum(view_count) as gained_views
    from (
        select day, hour, view_count from new_hours
        union all
        select day, hour, -view_count from corrected
    ) as changes
    group by day, hour
),

overlaps_found as (
    select distinct
        old_cities.fingerprint,
        case
            when is_candidate and 2 * least(repeated_views, gained_views) > old_views then 'replaced'
            when 2 * repeated_views > gained_views and 10 * gained_views > old_views then 'added'
        end as overlap
    from old_cities
    inner join old_totals using (day, period, is_candidate)
    inner join gains using (day, period)
    where old_cities.new_views is not null
),

-- noqa: enable=all
file_hours as (
    select
        kept.source_file,
        kept.version,
        kept.day,
        kept.hour,
        kept.fingerprint,
        kept.view_count,
        kept.has_negative_count,
        kept.load_number,
        kept.arrival,
        case
            when exists (select 1 from arrived_files) then overlaps_found.overlap
            else kept.overlap
        end as overlap,
        kept.is_replaced or not kept.is_present and (
            coalesce(overlaps_found.overlap = 'replaced', false)
            or kept.fingerprint in (select at_hand.fingerprint from at_hand)
        ) as is_replaced
    from kept
    left join overlaps_found on kept.fingerprint = overlaps_found.fingerprint
    union all
    select
        source_file,
        version,
        day,
        hour,
        fingerprint,
        view_count,
        has_negative_count,
        load_number,
        (select coalesce(max(known.arrival), 0) + 1 from known) as arrival,
        null as overlap,
        false as is_replaced
    from arrived
)

select
    *,
    not is_replaced and row_number() over (
        partition by fingerprint order by is_replaced asc, arrival desc, source_file asc
    ) = 1 as is_counted
from file_hours
