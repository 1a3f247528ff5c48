models:
  - name: ip_field_changes
    description: >
      One row per snapshot and field that changed, kept for good. Ignored fields are counted too.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: field
        description: The field's name, as `ignored_fields` takes it.
      - name: changed_count
        description: Addresses on which it changed.
      - name: changed_alone_count
        description: >
          Addresses on which nothing else changed: the writes that ignoring it would save.
      - name: changed_share
        description: Its share of the addresses that are in both snapshots.
      - name: is_ignored
        description: Whether `ignored_fields` covers it.

unit_tests:
  - name: a_field_counts_in_every_combination
    model: ip_field_changes
    given:
      - input: ref('ip_snapshots')
        rows:
          - {snapshot_date: 2024-06-02, inserted: 9, updated: 5, unchanged: 15}
      - input: ref('int_ip_feed__change_counts')
        format: csv
        rows: |
          snapshot_date,change,changed_fields,address_count
          2024-06-02,inserted,,9
          2024-06-02,updated,risks,3
          2024-06-02,updated,"client.count,risks",2
    expect:
      rows:
        - {field: risks, changed_count: 5, changed_alone_count: 3, changed_share: 0.25}
        - {field: client.count, changed_count: 2, changed_alone_count: 0, changed_share: 0.1}
