models:
  - name: ip_client_types
    description: >
      One row per member of each distinct list of client types in the newest snapshot. Join it to
      `ip_records` on `client_types_id`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [client_types_id, position]}
    columns:
      - name: client_types_id
        data_type: bigint
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        data_type: integer
        description: The member's place in the sorted list, from 1.
      - name: client_type
        data_type: string
        description: A kind of client, such as `MOBILE`.
