models:
  - name: ip_field_changes
    description: >
      One row per snapshot and field that changed, kept for good. Ignored fields are counted too.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot_date, field]}
    columns:
      - name: snapshot_date
        data_type: date
        description: The dump's date.
      - name: field
        data_type: string
        description: The field's name, as `ignored_fields` takes it.
      - name: changed_count
        data_type: bigint
        description: Addresses on which it changed.
      - name: changed_alone_count
        data_type: bigint
        description: >
          Addresses on which nothing else changed: the writes that ignoring it would save.
      - name: changed_share
        data_type: double
        description: The share of the addresses in both snapshots on which the field changed, 0 to 1.
      - name: is_ignored
        data_type: boolean
        description: Whether `ignored_fields` covers it.
