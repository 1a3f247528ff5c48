models:
  - name: ip_changes
    description: >
      One row per day and address that changed since the snapshot before, for the newest 30 days
      (`keep_changes`). In the first snapshot every address is inserted.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot_date, ip]}
          # Each day's keys are checked as it is read. This checks the code, as unit tests do.
          config: {enabled: "{{ var('unit_tests', false) | as_bool }}"}
    columns:
      - name: snapshot_date
        data_type: date
        description: The dump's date.
      - name: ip
        data_type: string
        description: '{{ doc("ip__ip") }}'
      - name: change
        data_type: string
        description: One of `inserted`, `updated` and `removed`.
      - name: changed_fields
        data_type: string
        description: >
          The fields that changed and are not ignored, sorted and joined by commas; null unless
          updated.
