models:
  - name: ip_changed_values
    description: >
      One row per day, address and field that changed, with its old and new value while both days
      are kept. An address that was inserted or removed has one row, with no field.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot_date, ip, field]}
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
      - name: field
        data_type: string
        description: The field's name in the dump, such as `client.count`.
      - name: old_value
        data_type: string
        description: The field's value in the snapshot before, as text; a list is a JSON array.
      - name: new_value
        data_type: string
        description: The field's value in this snapshot, as text.
