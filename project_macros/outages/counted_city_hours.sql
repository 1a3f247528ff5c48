{% macro counted_city_hours(days, only_hourly=false) -%}
    {#- DuckDB would copy the rows once to share two equal scans, so a model reads one of each. -#}
    select city_hours.*
    from (
        select * from {{ ref('stg_pageviews__city_hours') }} where {{ tideline.in_days(days) }}
    ) as city_hours
    anti join (
        select * from {{ ref('stg_pageviews__file_hours') }} where not is_counted
    ) as set_aside
        on
            city_hours.source_file = set_aside.source_file
            and city_hours.day = set_aside.day
            and city_hours.hour {{ '=' if only_hourly else 'is not distinct from' }} set_aside.hour
    {% if only_hourly %}where city_hours.hour is not null{% endif %}
{%- endmacro %}
