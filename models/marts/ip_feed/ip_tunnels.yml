models:
  - name: ip_tunnels
    description: >
      One row per member of each distinct list of tunnels in the newest snapshot. Join it to
      `ip_records` on `tunnels_id`.
    columns:
      - name: tunnels_id
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        description: The member's place in the sorted list, from 1.
      - name: type
        description: The kind of tunnel, such as `VPN`.
      - name: operator
        description: Who operates it; null if the feed does not say.
      - name: anonymous
        description: Whether it hides its users; null if the feed does not say.
      - name: entries
        description: Its entry addresses, as a sorted JSON array.
      - name: exits
        description: Its exit addresses, as a sorted JSON array.
