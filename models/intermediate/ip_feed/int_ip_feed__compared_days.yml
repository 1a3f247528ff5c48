models:
  - name: int_ip_feed__compared_days
    description: >
      One row per day, with the version of its changes. The version is null once the changes have
      gone, which leaves the day's counts as they are.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: version
        description: Changes whenever the day's changes do.
