models:
  - name: serve_ip_records
    description: >
      The rows and columns of `ip_records`, as the serving database gets them. This model's hook
      delivers them with their lists. Tests belong on the marts upstream: here they would run only
      after the delivery.
    columns:
      - name: ip
        description: '{{ doc("ip__ip") }}'
      - name: record_hash
        description: 63 bits of an md5 over the meaning of every field that is not ignored.
      - name: organization
        description: '{{ doc("ip__organization") }}'
      - name: as_number
        description: '{{ doc("ip__as_number") }}'
      - name: as_organization
        description: '{{ doc("ip__as_organization") }}'
      - name: infrastructure
        description: '{{ doc("ip__infrastructure") }}'
      - name: client_count
        description: '{{ doc("ip__client_count") }}'
      - name: client_countries
        description: '{{ doc("ip__client_countries") }}'
      - name: client_spread
        description: '{{ doc("ip__client_spread") }}'
      - name: ai_operator
        description: '{{ doc("ip__ai_operator") }}'
      - name: concentration_geohash
        description: '{{ doc("ip__concentration_geohash") }}'
      - name: concentration_city
        description: '{{ doc("ip__concentration_city") }}'
      - name: concentration_state
        description: '{{ doc("ip__concentration_state") }}'
      - name: concentration_country
        description: '{{ doc("ip__concentration_country") }}'
      - name: concentration_skew
        description: '{{ doc("ip__concentration_skew") }}'
      - name: concentration_density
        description: '{{ doc("ip__concentration_density") }}'
      - name: location_city
        description: '{{ doc("ip__location_city") }}'
      - name: location_state
        description: '{{ doc("ip__location_state") }}'
      - name: location_country
        description: '{{ doc("ip__location_country") }}'
      - name: proxies_id
        description: The id of its list in `ip_proxies`; null for an empty list.
      - name: behaviors_id
        description: The id of its list in `ip_behaviors`; null for an empty list.
      - name: client_types_id
        description: The id of its list in `ip_client_types`; null for an empty list.
      - name: services_id
        description: The id of its list in `ip_services`; null for an empty list.
      - name: risks_id
        description: The id of its list in `ip_risks`; null for an empty list.
      - name: ai_types_id
        description: The id of its list in `ip_ai_types`; null for an empty list.
      - name: tunnels_id
        description: The id of its list in `ip_tunnels`; null for an empty list.
