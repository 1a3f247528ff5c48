models:
  - name: stg_ip_feed__days
    description: >
      One row per accepted day, kept for good, with what decides whether its changes must be worked
      out.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: previous_date
        description: The accepted day before it; null for the first.
      - name: record_count
        description: Addresses in the dump.
      - name: is_kept
        description: Whether the day is among the newest `keep_snapshots`, and has its records.
      - name: keeps_changes
        description: Whether the day is among the newest `keep_changes`.
      - name: ignored_fields
        description: The fields whose changes do not count, joined by commas.
      - name: uncompared_fields
        description: The fields that the day or the day before was read without, joined by commas.
      - name: comparison
        description: >
          Names the contents of the day and the day before. Changes hold only while it is the same.
      - name: version
        description: >
          Changes whenever the day's changes must be worked out again. Null once the records of
          either day are dropped, so that the changes stay as they are.
