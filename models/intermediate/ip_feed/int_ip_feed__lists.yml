models:
  - name: int_ip_feed__lists
    description: >
      One row per distinct list of the newest day, in its field's column. The other columns are
      null.
    columns:
      - name: proxies
        description: '{{ doc("ip__proxies") }}'
      - name: behaviors
        description: '{{ doc("ip__behaviors") }}'
      - name: client_types
        description: '{{ doc("ip__client_types") }}'
      - name: services
        description: '{{ doc("ip__services") }}'
      - name: risks
        description: '{{ doc("ip__risks") }}'
      - name: ai_types
        description: '{{ doc("ip__ai_types") }}'
      - name: tunnels
        description: '{{ doc("ip__tunnels") }}'
