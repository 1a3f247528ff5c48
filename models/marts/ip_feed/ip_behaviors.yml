models:
  - name: ip_behaviors
    description: >
      One row per member of each distinct list of behaviors in the newest snapshot. Join it to
      `ip_records` on `behaviors_id`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [behaviors_id, position]}
    columns:
      - name: behaviors_id
        data_type: bigint
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        data_type: integer
        description: The member's place in the sorted list, from 1.
      - name: behavior
        data_type: string
        description: A client behavior, such as `FILE_SHARING`.
