{{ config(meta={'days': 'ip_snapshots.snapshot_date'}) }}

with

snapshots as (
    select
        *,
        snapshot_date = max(snapshot_date) over () as is_newest
    from {{ ref('ip_snapshots') }}
),

logged as (
    {{ plugin_log(source('tideline', 'alert_log'), is_for_view=false) }}
),

repeated as (
    select
        snapshot_date,
        is_newest,
        'The ip_feed dump of ' || snapshot_date || ' repeats that of ' || previous_date
        || ': no record differs. It is delivered as it is; ask the vendor whether the feed is'
        || ' stuck.' as message
    from snapshots
    where previous_date is not null and inserted + updated + removed = 0
),

-- A dump that was refused or withdrawn did come, and someone has heard of it.
days_that_came as (
    select {{ date_in_path('source_file') }} as day from {{ ref('stg_ip_feed__files') }}
    union all
    select {{ date_in_path(extracted('message', 'ip_feed/(\\S+)')) }} as day from logged
    where kind = 'failed_build'
),

gaps as (
    select
        snapshots.previous_date + 1 as first_day,
        snapshots.snapshot_date - 1 as last_day,
        snapshots.is_newest,
        'ip_feed has no dump between ' || snapshots.previous_date || ' and '
        || snapshots.snapshot_date || ', so the changes of the missing days count as one day''s.'
        || ' Add the dumps if you can get them.' as message
    from snapshots
    left join days_that_came as came
        on snapshots.previous_date < came.day and snapshots.snapshot_date > came.day
    group by snapshots.previous_date, snapshots.snapshot_date, snapshots.is_newest
    having
        count(distinct came.day) + 1
        < {{ day_number('snapshots.snapshot_date') }} - {{ day_number('snapshots.previous_date') }}
),

-- It has the first day of the gap that it may become, which is then the same alert.
overdue as (
    select
        snapshots.snapshot_date + 1 as due_day,
        late.message
    from ({{ overdue_files(ref('stg_ip_feed__files'), 'ip_feed') }}) as late
    inner join snapshots on snapshots.is_newest
)

{{ as_alerts(
    'repeated', 'repeated_dump', subject="'ip_feed'",
    first_day='snapshot_date', last_day='snapshot_date', is_open='is_newest'
) }}
union all
{{ as_alerts(
    'gaps', 'missing_dump', subject="'ip_feed'",
    first_day='first_day', last_day='last_day', is_open='is_newest'
) }}
union all
{{ as_alerts(
    'overdue', 'missing_dump', subject="'ip_feed'", first_day='due_day', last_day='due_day'
) }}
