title: Status

datasets:
  status_sources:
    description: source_freshness, with each source's age and state at this moment.
    sql: |
      select
          *,
          epoch(timezone('UTC', now()) - newest_data_at) / 3600 as age_hours,
          case
              when newest_data_at is null then 'no data yet'
              when age_hours > error_after_hours then 'stale'
              when age_hours > warn_after_hours then 'late'
              else 'fresh'
          end as state
      from source_freshness
  status_deliveries:
    description: The newest row of deliveries for each table, and when one last finished.
    sql: |
      select
          *,
          -- The log has the name of the variable with the URL, such as TIDELINE_SERVING_URL.
          regexp_replace(lower(replace(target, '_', ' ')), '^tideline | url$$', '', 'g')
          || ' database' as database_name,
          outcome = 'finished' as is_finished,
          max(started_at) filter (where outcome = 'finished') over one_table as last_finished_at
      from deliveries
      window one_table as (partition by target, table_name)
      qualify started_at = max(started_at) over one_table
  status_open_alerts:
    description: The rows of alerts that are open.
    sql: select * from alerts where is_open
  status_closed_alerts:
    description: The rows of alerts that are no longer open.
    sql: select * from alerts where not is_open

rows:
  - height: 18
    charts:
      - title: Open alerts
        description: Alerts whose cause still holds.
        dataset: alerts
        number: {metric: count(*) filter (where is_open), note: none when all is well, alarm: true}
      - title: Late sources
        description: Sources whose newest data is older than its limit, at this moment.
        dataset: status_sources
        number:
          metric: count(*) filter (where state in ('late', 'stale'))
          note: with no new data in time
          alarm: true
      - title: Unfinished deliveries
        description: Tables whose newest delivery failed or stopped short.
        dataset: status_deliveries
        number:
          metric: count(*) filter (where not is_finished)
          note: tables that may be behind
          alarm: true

  - height: 44
    charts:
      - title: What is open
        description: Errors first, then the newest. Empty when all is well.
        dataset: status_open_alerts
        table:
          columns:
            Raised (UTC): strftime(raised_at, '%Y-%m-%d %H:%M')
            Severity: severity
            Source: coalesce(source_name, '')
            Alert: message
          order: [severity, raised_at desc, message]

  - height: 29
    charts:
      - title: Freshness of each source
        description: Ages are taken now, so a source turns late here even when builds have stopped.
        dataset: status_sources
        table:
          columns:
            Source: source_name
            State: state
            Newest day: newest_day
            Age in hours: age_hours
            Late after hours: warn_after_hours
            Last good build (UTC): strftime(checked_at, '%Y-%m-%d %H:%M')
          order: [source_name]

  - height: 48
    charts:
      - title: Newest delivery of each table
        description: Rows written and still to write. A delivery shows here once its build ends.
        dataset: status_deliveries
        table:
          columns:
            Target: database_name
            Table: table_name
            Outcome: replace(outcome, '_', ' ')
            Began (UTC): strftime(started_at, '%Y-%m-%d %H:%M')
            Snapshot: as_of
            Written: inserted + updated + deleted
            Remaining: remaining
            Last finished (UTC): coalesce(strftime(last_finished_at, '%Y-%m-%d %H:%M'), 'never')
          order: [is_finished, target, row_count desc]

  - height: 44
    charts:
      - title: Earlier alerts
        description: Alerts that are no longer open, the newest first.
        dataset: status_closed_alerts
        table:
          columns:
            Raised (UTC): strftime(raised_at, '%Y-%m-%d %H:%M')
            Source: coalesce(source_name, '')
            Alert: message
          order: [raised_at desc, last_day desc]
