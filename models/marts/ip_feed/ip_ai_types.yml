models:
  - name: ip_ai_types
    description: >
      One row per member of each distinct list of AI types in the newest snapshot. Join it to
      `ip_records` on `ai_types_id`.
    columns:
      - name: ai_types_id
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        description: The member's place in the sorted list, from 1.
      - name: ai_type
        description: A kind of AI activity, such as a crawler.
