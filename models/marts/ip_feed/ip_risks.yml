models:
  - name: ip_risks
    description: >
      One row per member of each distinct list of risks in the newest snapshot. Join it to
      `ip_records` on `risks_id`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [risks_id, position]}
    columns:
      - name: risks_id
        data_type: bigint
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        data_type: integer
        description: The member's place in the sorted list, from 1.
      - name: risk
        data_type: string
        description: A risk, such as `CALLBACK_PROXY`.
