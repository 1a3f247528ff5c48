models:
  - name: ip_changes
    description: >
      One row per kept day and address that changed since the snapshot before. In the first snapshot
      every address is inserted.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: ip
        description: '{{ doc("ip__ip") }}'
      - name: change
        description: One of `inserted`, `updated` and `removed`.
      - name: changed_fields
        description: >
          The fields that changed and are not ignored, sorted and joined by commas; null unless
          updated.

unit_tests:
  - name: ignored_fields_are_no_change
    model: ip_changes
    overrides:
      vars:
        ignored_fields: [client.concentration]
    given:
      - input: ref('int_ip_feed__snapshots')
        rows:
          - {snapshot_date: 2024-06-01, is_kept: false}
          - {snapshot_date: 2024-06-02, is_kept: true}
      - input: ref('int_ip_feed__changes')
        format: csv
        rows: |
          snapshot_date,ip,change,changed_fields
          2024-06-01,192.0.2.1,inserted,
          2024-06-02,192.0.2.2,removed,
          2024-06-02,192.0.2.3,updated,"client.concentration.city,client.concentration.skew"
          2024-06-02,192.0.2.4,updated,"client.concentration.skew,client.count"
    expect:
      rows:
        - {ip: 192.0.2.2, change: removed, changed_fields: null}
        - {ip: 192.0.2.4, change: updated, changed_fields: client.count}
