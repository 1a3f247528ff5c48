models:
  - name: ip_services
    description: >
      One row per member of each distinct list of services in the newest snapshot. Join it to
      `ip_records` on `services_id`.
    columns:
      - name: services_id
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        description: The member's place in the sorted list, from 1.
      - name: service
        description: A service, such as `OPENVPN`.
