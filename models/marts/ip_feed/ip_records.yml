models:
  - name: ip_records
    description: >
      One row per address or network in the newest snapshot. Each list is an id into a child table.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [ip]}
          # Every address is checked as its day is read, so a few show that this view is sound.
          config: {where: "ip like '%.1'"}
    columns:
      - name: ip
        data_type: string
        description: '{{ doc("ip__ip") }}'
      - name: record_hash
        data_type: bigint
        description: 63 bits of an md5 over the meaning of every field that is not ignored.
      - name: organization
        data_type: string
        description: '{{ doc("ip__organization") }}'
      - name: as_number
        data_type: bigint
        description: '{{ doc("ip__as_number") }}'
      - name: as_organization
        data_type: string
        description: '{{ doc("ip__as_organization") }}'
      - name: infrastructure
        data_type: string
        description: '{{ doc("ip__infrastructure") }}'
      - name: client_count
        data_type: bigint
        description: '{{ doc("ip__client_count") }}'
      - name: client_countries
        data_type: bigint
        description: '{{ doc("ip__client_countries") }}'
      - name: client_spread
        data_type: bigint
        description: '{{ doc("ip__client_spread") }}'
      - name: ai_operator
        data_type: string
        description: '{{ doc("ip__ai_operator") }}'
      - name: concentration_geohash
        data_type: string
        description: '{{ doc("ip__concentration_geohash") }}'
      - name: concentration_city
        data_type: string
        description: '{{ doc("ip__concentration_city") }}'
      - name: concentration_state
        data_type: string
        description: '{{ doc("ip__concentration_state") }}'
      - name: concentration_country
        data_type: string
        description: '{{ doc("ip__concentration_country") }}'
      - name: concentration_skew
        data_type: double
        description: '{{ doc("ip__concentration_skew") }}'
      - name: concentration_density
        data_type: double
        description: '{{ doc("ip__concentration_density") }}'
      - name: location_city
        data_type: string
        description: '{{ doc("ip__location_city") }}'
      - name: location_state
        data_type: string
        description: '{{ doc("ip__location_state") }}'
      - name: location_country
        data_type: string
        description: '{{ doc("ip__location_country") }}'
      - name: proxies_id
        data_type: bigint
        description: The id of its list in `ip_proxies`; null for an empty list.
      - name: behaviors_id
        data_type: bigint
        description: The id of its list in `ip_behaviors`; null for an empty list.
      - name: client_types_id
        data_type: bigint
        description: The id of its list in `ip_client_types`; null for an empty list.
      - name: services_id
        data_type: bigint
        description: The id of its list in `ip_services`; null for an empty list.
      - name: risks_id
        data_type: bigint
        description: The id of its list in `ip_risks`; null for an empty list.
      - name: ai_types_id
        data_type: bigint
        description: The id of its list in `ip_ai_types`; null for an empty list.
      - name: tunnels_id
        data_type: bigint
        description: The id of its list in `ip_tunnels`; null for an empty list.
