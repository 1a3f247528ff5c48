models:
  - name: ip_risks
    description: >
      One row per member of each distinct list of risks in the newest snapshot. Join it to
      `ip_records` on `risks_id`.
    columns:
      - name: risks_id
        description: A hash of the list's sorted members, so an id always means the same list.
      - name: position
        description: The member's place in the sorted list, from 1.
      - name: risk
        description: A risk, such as `CALLBACK_PROXY`.
