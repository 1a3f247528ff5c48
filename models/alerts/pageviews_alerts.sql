{{ config(meta={'days': 'outage_signals.day'}) }}

with

signals as (
    select * from {{ ref('outage_signals') }}
),

alarms as (
    select * from {{ ref('outage_alarms') }}
    where not is_muted
),

file_hours as (
    select
        *,
        arrival = max(arrival) over () as is_new
    from {{ ref('stg_pageviews__file_hours') }}
),

outages as (
    select
        *,
        'Internet outage in ' || {{ country_label('country_name', 'country_code') }} || if(
            is_ongoing,
            ' since ' || first_low_day || '. ' || reason
            || ' If it is known, mute it in seeds/muted_outages.csv.',
            ' from ' || first_low_day || ' to ' || last_day || ', which has ended. '
            || reason || ' The outage dashboard shows its course.'
        ) as message
    from alarms
),

silent_countries as (
    select
        country_code,
        day,
        {{ country_label('country_name', 'country_code') }}
        || ' has no data for ' || if(view_count > 0, 'the newest hours of ', '') || day
        || ': a blackout or a late file. It counts as an outage once a later day has come, so add'
        || ' the file if there is one.' as message
    from signals
    where status = 'no data' and coverage > 0
),

days as (
    select
        day,
        count(*) as country_count,
        max(history_days) as history_days,
        max(missing_hour_count) as missing_hour_count,
        max(coverage) as coverage,
        max(day) over () as newest_day
    from signals
    group by day
),

gaps as (
    select
        max(day) as day,
        'Pageview data is missing for every country in all or part of '
        || if(count(*) > 1, count(*) || ' days, the latest being ', '')
        || max(day) || '. Those hours raise no alarm; add their files if you have them.'
        || if(max(country_count) = 1, ' With one country alone, a blackout looks the same.', '')
            as message
    from days
    where
        (missing_hour_count > 0 or coverage = 0 and day < newest_day)
        and day > newest_day - {{ var('outage_gap_warning_days') }}
    having count(*) > 0
),

short_history as (
    select
        'The pageview history is too short for outage alarms: they need '
        || '{{ var("outage_min_history_days") }} earlier days, and there are ' || history_days
        || '. Add older files, or wait.' as message
    from days
    where day = newest_day and history_days < {{ var('outage_min_history_days') }}
),

mixed_days as (
    select day from file_hours
    where is_counted
    group by day
    having count(hour) between 1 and count(*) - 1 and bool_or(is_new)
),

doubtful_files as (
    select
        'Pageviews may be counted twice on ' || max(day) || ', which has rows both with and'
        || ' without an hour. If they repeat each other, withdraw one kind.' as message
    from mixed_days
    having count(*) > 0

    union all

    select
        'Negative view counts were read as zero in ' || count(distinct source_file)
        || ' of the new pageview files, such as ' || min(source_file) || '. Check their export.'
            as message
    from file_hours
    where has_negative_count and is_new
    having count(*) > 0

    union all

    {{ overlapping_files('file_hours', 'pageviews') }}
),

overdue as (
    {{ overdue_files(ref('stg_pageviews__files'), 'pageviews') }}
)

{{ as_alerts(
    'outages', 'outage', subject='country_code', first_day='first_day', last_day='last_day',
    is_open='is_ongoing', severity=var('outage_severity'), announce_end=true
) }}
union all
{{ as_alerts(
    'silent_countries', 'missing_country', subject='country_code', first_day='day', last_day='day'
) }}
union all
{{ as_alerts('gaps', 'data_quality', subject="'pageview gaps'", first_day='day', last_day='day') }}
union all
{{ as_alerts('short_history', 'data_quality', subject="'pageview history'") }}
union all
{{ as_alerts('doubtful_files', 'data_quality') }}
union all
{{ as_alerts('overdue', 'missing_dump', subject="'pageviews'") }}
