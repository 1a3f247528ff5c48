models:
  - name: stg_ip_feed__differences
    description: >
      One row per day and record that either it or the day before has, but not both. A changed
      address has a row on each side. It covers the days whose records, and those of the day before,
      are still stored.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: side
        description: >
          Which of the two days has the record; `old` is the day before, and `new` the day.
      - name: ip
        description: '{{ doc("ip__ip") }}'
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
        description: The id that its list has in `ip_proxies`; null for an empty list.
      - name: behaviors_id
        description: The id that its list has in `ip_behaviors`; null for an empty list.
      - name: client_types_id
        description: The id that its list has in `ip_client_types`; null for an empty list.
      - name: services_id
        description: The id that its list has in `ip_services`; null for an empty list.
      - name: risks_id
        description: The id that its list has in `ip_risks`; null for an empty list.
      - name: ai_types_id
        description: The id that its list has in `ip_ai_types`; null for an empty list.
      - name: tunnels_id
        description: The id that its list has in `ip_tunnels`; null for an empty list.
      - name: content_hash
        description: 63 bits of an md5 over the meaning of every field, ignored or not.
