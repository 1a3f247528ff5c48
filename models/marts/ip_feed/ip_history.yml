models:
  - name: ip_history
    description: >
      One row per address on each of the newest `keep_snapshots` days: the record as it was that day, with its lists inline.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot_date, ip]}
          # Each day's keys are checked as it is read. This checks the code, as unit tests do.
          config: {enabled: "{{ var('unit_tests', false) | as_bool }}"}
    columns:
      - name: snapshot_date
        data_type: date
        description: The dump's date.
      - name: ip
        data_type: string
        description: '{{ doc("ip__ip") }}'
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
      - name: proxies
        data_type: string
        description: '{{ doc("ip__proxies") }}'
      - name: behaviors
        data_type: string
        description: '{{ doc("ip__behaviors") }}'
      - name: client_types
        data_type: string
        description: '{{ doc("ip__client_types") }}'
      - name: services
        data_type: string
        description: '{{ doc("ip__services") }}'
      - name: risks
        data_type: string
        description: '{{ doc("ip__risks") }}'
      - name: ai_types
        data_type: string
        description: '{{ doc("ip__ai_types") }}'
      - name: tunnels
        data_type: string
        description: '{{ doc("ip__tunnels") }}'
      - name: proxies_id
        data_type: bigint
        description: The id that its list had in `ip_proxies`; null for an empty list.
      - name: behaviors_id
        data_type: bigint
        description: The id that its list had in `ip_behaviors`; null for an empty list.
      - name: client_types_id
        data_type: bigint
        description: The id that its list had in `ip_client_types`; null for an empty list.
      - name: services_id
        data_type: bigint
        description: The id that its list had in `ip_services`; null for an empty list.
      - name: risks_id
        data_type: bigint
        description: The id that its list had in `ip_risks`; null for an empty list.
      - name: ai_types_id
        data_type: bigint
        description: The id that its list had in `ip_ai_types`; null for an empty list.
      - name: tunnels_id
        data_type: bigint
        description: The id that its list had in `ip_tunnels`; null for an empty list.
      - name: record_hash
        data_type: bigint
        description: 63 bits of an md5 over the meaning of every field that is not ignored.
