models:
  - name: ip_services
    description: >
      One row per member of each distinct list of services in the newest snapshot. Join it to
      `ip_records` on `services_id`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [services_id, position]}
    columns:
      - name: services_id
        data_type: bigint
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        data_type: integer
        description: The member's place in the sorted list, from 1.
      - name: service
        data_type: string
        description: A service, such as `OPENVPN`.
