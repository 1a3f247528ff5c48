{% macro compare_file_hours(fresh, earlier, corrected, city_hours) -%}
    with

    old_hours as (
        select * from {{ earlier }} as earlier
        semi join {{ fresh }} as fresh
            on earlier.day = fresh.day and earlier.hour is not distinct from fresh.hour
    ),

    new_hours as (
        select * from {{ fresh }} as fresh
        semi join old_hours
            on fresh.day = old_hours.day and fresh.hour is not distinct from old_hours.hour
    ),

    compared_rows as (
        select city_hours.*, coalesce(city_hours.hour, -1) as period, sides.fingerprint, sides.is_gone
        from {{ city_hours }} as city_hours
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

    {# A deleted file about other places than the new ones has no part in a rewrite. -#}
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

    {# What a corrected file held before is not news. -#}
    gains as (
        select day, coalesce(hour, -1) as period, sum(view_count) as gained_views
        from (
            select day, hour, view_count from new_hours
            union all
            select day, hour, -view_count from {{ corrected }}
        ) as changes
        group by day, hour
    )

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
{%- endmacro %}
