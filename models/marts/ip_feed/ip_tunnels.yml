models:
  - name: ip_tunnels
    description: >
      One row per member of each distinct list of tunnels in the newest snapshot. Join it to
      `ip_records` on `tunnels_id`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [tunnels_id, position]}
    columns:
      - name: tunnels_id
        data_type: bigint
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        data_type: integer
        description: The member's place in the sorted list, from 1.
      - name: type
        data_type: string
        description: The kind of tunnel, such as `VPN`.
      - name: operator
        data_type: string
        description: Who operates it; null if the feed does not say.
      - name: anonymous
        data_type: boolean
        description: Whether it hides its users; null if the feed does not say.
      - name: entries
        data_type: string
        description: The tunnel's entry addresses, as a sorted JSON array.
      - name: exits
        data_type: string
        description: The tunnel's exit addresses, as a sorted JSON array.
