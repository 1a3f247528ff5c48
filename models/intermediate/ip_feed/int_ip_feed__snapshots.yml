models:
  - name: int_ip_feed__snapshots
    description: >
      One row per staged day, beside the day before it. It carries each day's record count on after
      the records have gone.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: previous_date
        description: The staged day before it; null for the first.
      - name: content
        description: A checksum over the day's files.
      - name: record_count
        description: How many addresses the day has.
      - name: is_newest
        description: Whether `ip_records` shows this day.
      - name: is_kept
        description: Whether the day is within `keep_snapshots`.
      - name: can_compare
        description: Whether the records of both days are held.
      - name: diff_version
        description: Changes whenever either day does.
      - name: version
        description: The version that `int_ip_feed__changes` is to hold for the day.
