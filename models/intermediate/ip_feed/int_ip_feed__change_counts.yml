models:
  - name: int_ip_feed__change_counts
    description: >
      One row per day, kind of change and combination of changed fields, kept for good.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: change
        description: One of `inserted`, `updated` and `removed`.
      - name: changed_fields
        description: >
          The fields that differ, sorted and joined by commas, ignored ones too; null unless
          updated.
      - name: address_count
        description: How many addresses changed in this way.
