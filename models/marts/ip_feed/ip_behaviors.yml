models:
  - name: ip_behaviors
    description: >
      One row per member of each distinct list of behaviors in the newest snapshot. Join it to
      `ip_records` on `behaviors_id`.
    columns:
      - name: behaviors_id
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        description: The member's place in the sorted list, from 1.
      - name: behavior
        description: A client behavior, such as `FILE_SHARING`.
