with

signals as (
    select
        signals.*,
        outage_days.rule,
        onsets.first_low_day,
        day = max(day) over () as is_newest
    from {{ ref('outage_signals') }} as signals
    left join {{ ref('int_outages__outage_days') }} as outage_days using (day, country_code)
    left join {{ ref('int_outages__onsets') }} as onsets using (day, country_code)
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
        min(coalesce(first_low_day, day)) as first_low_day,
        max(case when status = 'outage' or is_newest then day end) as last_day,
        bool_or(is_newest) as is_newest,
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

-- A shutdown of hours is over once three hours are normal again, though its day is the newest.
last_hours as (
    select
        events.country_code,
        hours.view_count,
        hours.expected_views
    from events
    inner join {{ ref('int_outages__country_hours') }} as hours
        on events.country_code = hours.country_code and events.last_day = hours.day
    where
        events.is_newest and events.dark_hour_count > 0 and hours.view_count is not null
        and (events.kind = 'hours' or events.has_collapsed and events.first_day = hours.day)
    qualify row_number() over (partition by events.country_code order by hours.hour desc) <= 3
),

recovered as (
    select country_code from last_hours
    group by country_code
    having bool_and(view_count > {{ var('outage_recovery_level') }} * expected_views)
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
        {{ first_few('city_name', ', ', rank='size_rank') }} as largest_cities
    from event_cities
    group by country_code, first_day
),

silent_cities as (
    select
        events.country_code,
        events.first_day,
        cities.city || if(cities.subdivision = '', '', ' (' || cities.subdivision || ')') || if(
            cities.silent_since < events.first_day,
            ', silent since ' || cities.silent_since || ', before the alarm',
            ', renamed or too small to judge'
        ) as note,
        row_number() over (
            partition by events.country_code, events.first_day
            order by cities.usual_views desc, cities.city asc, cities.subdivision asc
        ) as size_rank
    from events
    inner join {{ ref('int_outages__silent_cities') }} as cities
        on events.country_code = cities.country_code and events.first_day = cities.day
    where
        (cities.back_on is null or cities.back_on > events.last_day)
        and not exists (
            select 1 from {{ ref('int_outages__dark_cities') }} as dark
            where
                dark.country_code = cities.country_code and dark.city = cities.city
                and dark.subdivision = cities.subdivision
                and dark.day between events.first_day and events.last_day
        )
),

silent_lists as (
    select
        country_code,
        first_day,
        {{ joined('note', '; ', order_by='size_rank') }} as cities_set_aside,
        {{ first_few('note', '; ', rank='size_rank') }} as largest_cities
    from silent_cities
    group by country_code, first_day
),

alarms as (
    select
        events.*,
        events.is_newest and recovered.country_code is null as is_ongoing,
        round(100 * events.share_lost)::integer as percent_lost
    from events
    left join recovered on events.country_code = recovered.country_code
)

select
    country_code,
    alarms.country_name,
    alarms.first_low_day,
    first_day,
    alarms.last_day,
    alarms.is_ongoing,
    exists(
        select 1 from {{ ref('muted_outages') }} as muted
        where
            upper(trim(muted.country_code)) = alarms.country_code
            and coalesce(muted.first_day, alarms.last_day) <= alarms.last_day
            and coalesce(muted.last_day, alarms.first_low_day) >= alarms.first_low_day
    ) as is_muted,
    alarms.kind,
    alarms.share_lost,
    alarms.entropy,
    alarms.usual_entropy,
    alarms.dark_hour_count,
    coalesce(city_lists.dark_city_count, 0) as dark_city_count,
    city_lists.dark_cities,
    silent_lists.cities_set_aside,
    case
        when alarms.has_collapsed then 'Traffic collapsed nationwide'
        when alarms.kind = 'cities' then city_lists.largest_cities || ' went dark'
        when alarms.kind = 'hours'
            then 'Traffic collapsed for ' || alarms.dark_hour_count || ' hours'
        when alarms.is_ongoing then 'Traffic has stayed low nationwide for longer than a holiday'
        else 'Traffic stayed low nationwide for longer than a holiday'
    end
    || case
        when alarms.percent_lost = 0 then ': other traffic made up for the lost views'
        else
            ': ' || alarms.percent_lost || '% of the expected views '
            || if(alarms.is_ongoing, 'have been lost so far', 'were lost')
    end
    || coalesce(
        ', and city entropy was ' || alarms.entropy::decimal(4, 2) || ' bits against a usual '
        || alarms.usual_entropy::decimal(4, 2),
        ''
    ) || '.'
    || if(
        alarms.first_low_day < first_day,
        ' Views fell on ' || alarms.first_low_day
        || ', and the alarm began on ' || first_day || '.',
        ''
    )
    || coalesce(' Without views, but set aside: ' || silent_lists.largest_cities || '.', '')
        as reason
from alarms
left join city_lists using (country_code, first_day)
left join silent_lists using (country_code, first_day)
