{{ config(
    unique_key='source_file', pre_hook="{{ add_missing_column('replaced_by', 'string') }}"
) }}

{% set level_days = 7 %}
{% set numbered_name = '(?:^|/)(part-(?:[mr]-)?\\d{5}\\b|0\\d{5}_)[^/]*$' %}
{% set are_twins = 'repeated_views > 0.75 * greatest(old_views, new_views)' %}

with

city_hours as {{ not_materialized() }} (
    select * from {{ ref('stg_pageviews__city_hours') }}
),

versions as (
    select * from {{ built_partitions(ref('stg_pageviews__city_hours')) }}
),

-- The first load that is not summed up yet. The scan skips the rows of earlier ones.
unseen as (
    {% if is_incremental() %}
        select
            least(
                max(known.load_number) + 1,
                min(case when known.is_replaced and files.is_present then known.load_number end)
            ) as load_number
        from {{ this }} as known
        inner join versions using (source_file, version)
        inner join {{ ref('stg_pageviews__files') }} as files using (source_file)
    {% else %}
    select 0 as load_number
    {% endif %}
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
    where load_number >= (select coalesce(max(unseen.load_number), 0) from unseen)
    group by source_file, day, hour
),

-- A handful of cities can agree by chance, so there only the same bytes make a copy.
contents as (
    select
        source_file,
        summaries.day,
        summaries.hour,
        summaries.view_count,
        summaries.has_negative_count,
        summaries.load_number,
        concat_ws('|', summaries.figures, if(summaries.city_count < 5, versions.version, null))
            as figures
    from summaries
    inner join versions using (source_file)
)

select * from (  -- noqa: AM04,ST05
    {% call(slices) counted_files(
        ref('stg_pageviews__files'), ref('stg_pageviews__city_hours'), 'contents',
        slice={'day': 'date', 'hour': 'tinyint'},
        measures={'view_count': 'bigint', 'has_negative_count': 'boolean', 'load_number': 'integer'}
    ) %}
    -- Each part of a partition holds the same cities, and so does a correction. What tells them
    -- apart is the files' names, and the hour's usual level and number of files on other days.
    with

    named_hours as (
        select
            *,
            -- Hive and Spark number their parts: 000001_0, part-00001-….
            nullif({{ extracted('source_file', numbered_name) }}, '') as part_number
        from {{ slices }}
        where part is not null
    ),

    file_hours as (
        select
            source_file, day, coalesce(hour, -1) as period, fingerprint, part,
            count(if(part = 'rewritten', null, 1)) over same_hour as file_count,
            count(if(part = 'fresh', 1, null)) over same_hour as fresh_count,
            sum(if(part = 'rewritten', 0, view_count)) over same_hour as hour_views,
            sum(if(part = 'rewritten', view_count, 0)) over same_hour as rewritten_views,
            bool_and(is_numbered or part = 'rewritten') over same_hour as are_numbered,
            row_number() over (
                partition by day, hour
                order by part = 'rewritten', modified_at desc, source_file desc
            ) = 1 as is_newest
        from (
            select
                *,
                part_number is not null and count(if(part = 'rewritten', null, 1))
                over (partition by day, hour, part_number) = 1 as is_numbered
            from named_hours
        ) as numbered_hours
        window same_hour as (partition by day, hour)
    ),

    -- Files that come together are parts if they are numbered as such, or if the days around show
    -- that so many are usual. Even then they must not lift their hour far above those days'.
    shared_hours as (
        select
            *,
            fresh_count = file_count as came_together,
            if(fresh_count = file_count, is_newest, part = 'fresh') as is_new
        from file_hours
        where part != 'rewritten'
        window days_around as (
            partition by period order by {{ day_number('day') }}
            range between {{ level_days }} preceding and {{ level_days }} following
        )
        qualify file_count > 1 and fresh_count > 0 and (
            fresh_count < file_count
            or hour_views > 1.3 * {{ quantile('hour_views', 0.5) }} over days_around
            or not are_numbered and (
                count(if(is_newest, 1, null)) over days_around = 1
                or file_count
                > {{ quantile('if(is_newest, file_count, null)', 0.5) }} over days_around
            )
        )
    ),

    hour_rows as {{ not_materialized() }} (
        select source_file, day, coalesce(hour, -1) as period, country_code, city, view_count
        from city_hours
    ),

    cities as (
        select
            day, period, fingerprint, came_together, rewritten_views, file_count, are_numbered,
            is_new, country_code, city, view_count,
            sum(if(is_new, view_count, null)) over same_city as new_views,
            min(if(is_new, source_file, null)) over same_city as new_file,
            bool_or(is_new) over (partition by day, period, country_code) as is_new_country
        from hour_rows
        inner join shared_hours using (source_file, day, period)
        window same_city as (partition by day, period, country_code, city)
    ),

    -- An old file is in dispute when the new ones hold most of its cities, in their countries.
    files as (
        select
            *,
            not is_new and count(new_views) over same_file > 0
            and 2 * sum(if(new_views is null, 0, view_count)) over same_file
            >= sum(if(is_new_country, view_count, 0)) over same_file as is_disputed,
            sum(if(is_new_country, 0, view_count)) over same_file
            <= sum(view_count) over same_file / 100 as is_covered
        from cities
        window same_file as (partition by fingerprint)
    ),

    repeats as (
        select
            *,
            view_count * least(1, coalesce(new_views, 0) / nullif(
                sum(if(is_disputed, view_count, 0))
                over (partition by day, period, country_code, city), 0
            )) as repeated_views
        from files
        where is_new_country
    ),

    disputes as {{ materialized() }} (
        select
            day, period, country_code, fingerprint, is_new, is_disputed, is_covered,
            came_together, rewritten_views, file_count, are_numbered,
            sum(view_count) as view_count,
            sum(repeated_views) as repeated_views,
            min(min(new_file)) over (partition by day, period) as new_file,
            bool_or(is_disputed) over (partition by day, period) as has_dispute
        from repeats
        group by
            day, period, country_code, fingerprint, is_new, is_disputed, is_covered,
            came_together, rewritten_views, file_count, are_numbered
    ),

    disputed_countries as (
        select distinct day, period, country_code from disputes where has_dispute
    ),

    -- The same countries in the same hour of the days around, where no file is in dispute.
    witnesses as (
        select
            calm.source_file, calm.day, period, calm.file_count, disputed.country_code,
            disputed.day as for_day
        from file_hours as calm
        anti join disputed_countries using (day, period)
        inner join disputed_countries as disputed using (period)
        where
            calm.part != 'rewritten'
            and abs({{ day_number('calm.day') }} - {{ day_number('disputed.day') }})
            <= {{ level_days }}
    ),

    witness_days as (
        select
            for_day, period, sum(view_count) as view_count, max(file_count) as file_count
        from hour_rows
        inner join witnesses using (source_file, day, period, country_code)
        group by for_day, period, day
    ),

    usual_levels as (
        select
            for_day as day, period,
            {{ quantile('view_count', 0.5) }} as usual_views,
            {{ quantile('file_count', 0.5) }} as usual_file_count
        from witness_days
        group by for_day, period
    ),

    -- A file's hours are judged together. What a file held before it was changed is not news.
    days as (
        select
            day, new_file, fingerprint, is_disputed,
            bool_or(came_together) over same_day as came_together,
            bool_and(are_numbered) over same_day as are_numbered,
            bool_and(file_count <= usual_file_count) over same_day as has_usual_parts,
            bool_and(is_covered or not is_disputed) over same_day as is_covered,
            sum(if(is_disputed, view_count, 0)) over same_day as old_views,
            sum(if(is_new, view_count, 0)) over same_day as new_views,
            sum(if(is_disputed, repeated_views, 0)) over same_day as repeated_views,
            sum(rewritten_views * hour_part) over same_day as rewritten_views,
            sum(usual_views * hour_part) over same_day as usual_views,
            sum(if(usual_views is null or is_disputed, 0, view_count)) over same_day as if_replaced,
            sum(if(usual_views is null, 0, view_count)) over same_day as if_added
        from (
            select *, 1 / count(*) over (partition by day, period) as hour_part
            from disputes
            where has_dispute
        ) as disputed
        left join usual_levels using (day, period)
        window same_day as (partition by day, new_file)
    ),

    -- The usual level lies at 0 if the new file is a correction, and at 1 if it is a late part.
    -- The correction of an hour at half that level lies at 1 too, so a part needs more to show.
    leanings as (
        select
            *,
            ln(nullif(usual_views, 0) / nullif(if_replaced, 0))
            / nullif(ln(if_added / nullif(if_replaced, 0)), 0) as leaning,
            are_numbered or has_usual_parts and not ({{ are_twins }}) as is_like_a_part
        from days
    )

    select distinct
        fingerprint,
        new_file,
        {{ overlap_verdict(
            'old_views', 'new_views', 'repeated_views',
            is_correction='leaning < 1 / 3 and not came_together',
            is_addition='leaning > 2 / 3 and is_like_a_part',
            can_replace='is_covered'
        ) }} as overlap
    from leanings
    where
        is_disputed
        and (rewritten_views = 0 or 2 * (new_views - rewritten_views) > old_views)
        -- Of files that came together, only near twins are in doubt.
        and (not came_together or {{ are_twins }})
    {% endcall %}
) as counted
