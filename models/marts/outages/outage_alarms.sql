with

signals as (
    select
        signals.*,
        outage_days.rule,
        day = max(day) over () as is_newest
    from {{ ref('outage_signals') }} as signals
    left join {{ ref('int_outages__outage_days') }} as outage_days using (day, country_code)
),

-- One quiet day does not split an event.
starts as (
    select
        *,
        coalesce(day > lag(day) over (partition by country_code order by day) + 2, true) as is_start
    from signals
    where outage_kind is not null
),

outage_days as (
    select
        *,
        max(case when is_start then day end) over (partition by country_code order by day)
            as first_day
    from starts
),

events as (
    select
        country_code,
        country_name,
        first_day,
        max(case when status = 'outage' or is_newest then day end) as last_day,
        bool_or(is_newest) as is_ongoing,
        case
            when bool_or(outage_kind = 'nationwide') then 'nationwide'
            when bool_or(outage_kind = 'cities') then 'cities'
            else 'hours'
        end as kind,
        bool_or(rule = 'collapse') as has_collapsed,
        greatest(0, 1 - sum(case when status = 'outage' then view_count end) / sum(expected_views))
            as share_lost,
        max_by(entropy, abs(entropy - usual_entropy)) as entropy,
        min_by(usual_entropy, day) as usual_entropy,
        sum(dark_hour_count)::integer as dark_hour_count
    from outage_days
    group by country_code, country_name, first_day
),

event_cities as (
    select
        events.country_code,
        events.first_day,
        cities.city_name,
        row_number() over (
            partition by events.country_code, events.first_day
            order by max(cities.usual_views) desc, cities.city_name asc
        ) as size_rank
    from events
    inner join {{ ref('int_outages__dark_cities') }} as cities
        on
            events.country_code = cities.country_code
            and cities.day between events.first_day and events.last_day
    group by events.country_code, events.first_day, cities.city_name
),

city_lists as (
    select
        country_code,
        first_day,
        count(*) as dark_city_count,
        {{ joined('city_name', ', ', order_by='size_rank') }} as dark_cities,
        {{ joined('case when size_rank <= 3 then city_name end', ', ', order_by='size_rank') }}
        || case when count(*) > 3 then ' and ' || (count(*) - 3) || ' more' else '' end
            as largest_cities
    from event_cities
    group by country_code, first_day
)

select
    country_code,
    events.country_name,
    first_day,
    events.last_day,
    events.is_ongoing,
    exists(
        select 1 from {{ ref('muted_outages') }} as muted
        where
            upper(trim(muted.country_code)) = events.country_code
            and coalesce(muted.first_day, events.last_day) <= events.last_day
            and coalesce(muted.last_day, events.first_day) >= events.first_day
    ) as is_muted,
    events.kind,
    events.share_lost,
    events.entropy,
    events.usual_entropy,
    events.dark_hour_count,
    coalesce(city_lists.dark_city_count, 0) as dark_city_count,
    city_lists.dark_cities,
    case
        when events.has_collapsed then 'Traffic collapsed nationwide'
        when events.kind = 'cities' then city_lists.largest_cities || ' went dark'
        when events.kind = 'hours'
            then 'Traffic collapsed for ' || events.dark_hour_count || ' hours'
        else 'Traffic has stayed low nationwide for longer than a holiday'
    end
    || case
        when round(100 * events.share_lost) = 0 then ': other traffic made up for the lost views'
        else ': ' || round(100 * events.share_lost)::integer || '% of the expected views were lost'
    end
    || coalesce(
        ', and city entropy was ' || events.entropy::decimal(4, 2) || ' bits against a usual '
        || events.usual_entropy::decimal(4, 2),
        ''
    ) || '.' as reason
from events
left join city_lists using (country_code, first_day)
