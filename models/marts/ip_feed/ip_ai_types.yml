models:
  - name: ip_ai_types
    description: >
      One row per member of each distinct list of AI types in the newest snapshot. Join it to
      `ip_records` on `ai_types_id`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [ai_types_id, position]}
    columns:
      - name: ai_types_id
        data_type: bigint
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        data_type: integer
        description: The member's place in the sorted list, from 1.
      - name: ai_type
        data_type: string
        description: A kind of AI activity, such as a crawler.
