models:
  - name: ip_proxies
    description: >
      One row per member of each distinct list of proxies in the newest snapshot. Join it to
      `ip_records` on `proxies_id`.
    columns:
      - name: proxies_id
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        description: The member's place in the sorted list, from 1.
      - name: proxy
        description: A proxy network.
