models:
  - name: int_ip_feed__change_counts
    description: >
      One row per day, kind of change and combination of changed fields. It is kept for good.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: change
        description: One of `inserted`, `updated` and `removed`; null for a day with no change.
      - name: changed_fields
        description: >
          The fields that changed, ignored or not, sorted and joined by commas; null unless updated.
      - name: record_count
        description: Addresses that changed in just this way.
      - name: comparison
        description: >
          Names the contents of the day and the day before. Changes hold only while it is the same.
