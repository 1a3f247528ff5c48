name: tideline
version: "0.1.0"
profile: tideline
require-dbt-version: [">=1.12.0", "<1.13.0"]

flags:
  send_anonymous_usage_stats: false

# macros/ is the package that other projects load.
macro-paths: [macros, project_macros]
clean-targets: [target]

# At the end and not in a model, so that it runs after a failure too.
on-run-end: ["{{ end_build() }}"]

vars:
  # Kinds of alert that nobody wants to hear of, such as missing_dump. See docs/alerts.md.
  muted_alerts: []

  # IP feed: how many of the newest days keep their records, and how many their changes, if not 30.
  keep_snapshots: 7
  keep_changes: null
  # IP feed: unknown fields that no longer need an alert.
  ip_leave_out: []
  # IP feed: fields whose changes do not count, such as client.concentration.skew.
  ignored_fields: []
  # IP feed: the share of its rows that a day may lose, if not 0.05, and the share of its values
  # that a column may lose, if not 0.8, such as {ai_types_id: 1}.
  ip_max_shrink: null
  ip_max_loss: {}

  # Spark: catalogue tables to read beside a source's folder. See docs/spark.md.
  source_tables: {}

  # How to read a source's files, where they do not prove it: {pageviews: {encoding: cp1252}}.
  # See docs/formats.md.
  reading: {}
  # What a file does when it is unclear whether it corrects another or adds to it: ask, replace or
  # add. Set it here if that is usual for your sources, or for one build with --vars.
  overlapping_files: ask

  # Tab spinners: whose pings count, and how many build days the marts show.
  spinner_channel: nightly
  spinner_system: Windows
  spinner_window_days: 182
  # How many standard errors a share must rise by to be flagged as a regression.
  spinner_regression_z: 3.5

  # Wiki references: the changes between snapshots that raise an alert, as fractions.
  reference_page_drop: 0.1
  reference_error_rise: 0.5
  # Unknown fields that no longer need an alert.
  reference_ignored_fields: []

  # Outage alarms: docs/outages.md explains each. Set the severity to error to fail the build.
  outage_severity: warn
  outage_min_history_days: 14
  outage_min_score: 5
  outage_deepest_holiday: 0.65
  outage_dark_hour_level: 0.45
  outage_min_dark_hours: 2
  outage_dark_city_level: 0.4
  outage_min_dark_share: 0.04
  outage_recovery_level: 0.7
  outage_max_days: 180
  outage_gap_warning_days: 180

models:
  tideline:
    staging:
      +schema: staging
      +materialized: incremental
      # Dumps get deleted once they are staged, so a rebuild could not bring them back.
      +full_refresh: false
    intermediate:
      +schema: intermediate
      +materialized: view
    marts:
      +schema: marts
      +materialized: table
    serving:
      +schema: serving
      +materialized: view
    published:
      +schema: marts
      +materialized: published
    alerts:
      +materialized: alerts

seeds:
  tideline:
    +schema: seeds

unit_tests:
  tideline:
    # They check the code, not the day's data, so the daily build leaves them out.
    +enabled: "{{ var('unit_tests', false) | as_bool }}"
