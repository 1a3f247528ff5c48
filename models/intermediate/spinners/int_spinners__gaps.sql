{{ config(materialized='ephemeral') }}

-- Chance alone gives none of this many expected histograms on one day in a thousand.
{% set telling_count = 7 %}

with

contents as (
    select * from {{ ref('int_spinners__counted_contents') }}
    where is_selected and build_day is not null
),

-- A build may stop recording them, or an export may stop carrying them.
days as (
    {%- for kind in ['build_day', 'ping_day'] %}
        select
            '{{ kind }}' as kind,
            {{ kind }} as day,
            sum(ping_count) as ping_count,
            sum(histogram_count) as histogram_count
        from contents
        group by {{ kind }}
        {% if not loop.last %}union all{% endif %}
    {%- endfor %}
),

blank_days as (
    select * from days
    qualify
        histogram_count = 0
        and ping_count * sum(histogram_count) over (partition by kind order by day)
        >= {{ telling_count }} * sum(ping_count) over (partition by kind order by day)
)

select contents.build_day
from contents
left join blank_days as builds on builds.kind = 'build_day' and contents.build_day = builds.day
left join blank_days as pings on pings.kind = 'ping_day' and contents.ping_day = pings.day
group by contents.build_day
-- Under a twentieth of its pings would not move a day's shares beyond their noise.
having
    sum(if(coalesce(builds.day, pings.day) is null, 0, contents.ping_count))
    > sum(contents.ping_count) / 20
