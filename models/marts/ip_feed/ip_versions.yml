models:
  - name: ip_versions
    description: >
      One row per address and version of its record, kept for good, with each field as in
      `ip_history`. It grows by millions of rows a day, so it is built only where the var
      `ip_versions` is true.
    columns:
      - name: ip
        description: '{{ doc("ip__ip") }}'
      - name: valid_from
        description: The first day that had this version.
      - name: valid_to
        description: The first day that did not; null while the newest day has it.
