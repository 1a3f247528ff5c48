models:
  - name: ip_proxies
    description: >
      One row per member of each distinct list of proxies in the newest snapshot. Join it to
      `ip_records` on `proxies_id`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [proxies_id, position]}
    columns:
      - name: proxies_id
        data_type: bigint
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        data_type: integer
        description: The member's place in the sorted list, from 1.
      - name: proxy
        data_type: string
        description: A proxy network.
