models:
  - name: int_ip_feed__changes
    description: >
      One row per held day and address that differs in any field from the day before. It does not
      depend on `ignored_fields`, so that var can change at any time.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: ip
        description: '{{ doc("ip__ip") }}'
      - name: change
        description: One of `inserted`, `updated` and `removed`.
      - name: changed_fields
        description: >
          The fields that differ, sorted and joined by commas, ignored ones too; null unless
          updated.
