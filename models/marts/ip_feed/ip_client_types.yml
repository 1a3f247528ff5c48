models:
  - name: ip_client_types
    description: >
      One row per member of each distinct list of client types in the newest snapshot. Join it to
      `ip_records` on `client_types_id`.
    columns:
      - name: client_types_id
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        description: The member's place in the sorted list, from 1.
      - name: client_type
        description: A kind of client, such as `MOBILE`.
