models:
  - name: stg_ip_feed__records
    description: >
      One row per held day and address: the dump's record, flat, with sorted lists and its hashes. A
      line that is faulty, or two different records for one address, roll the whole run back.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: part
        description: Which of the day's files the record came from, counted in name order.
      - name: line_hash
        description: >
          The md5 of the line as written, by which the next day finds lines that it need not parse.
      - name: recipe
        description: >
          A checksum of the declared and ignored fields. A record is reused only under the same.
      - name: ip
        description: '{{ doc("ip__ip") }}'
      - name: content_hash
        description: The hash of the record's meaning, over every field.
      - name: partial_hash
        description: The same without the ignored fields; null if none were ignored.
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
      - name: proxies
        description: '{{ doc("ip__proxies") }}'
      - name: proxies_id
        description: The id of its list in `ip_proxies`; null for an empty list.
      - name: behaviors
        description: '{{ doc("ip__behaviors") }}'
      - name: behaviors_id
        description: The id of its list in `ip_behaviors`; null for an empty list.
      - name: client_types
        description: '{{ doc("ip__client_types") }}'
      - name: client_types_id
        description: The id of its list in `ip_client_types`; null for an empty list.
      - name: services
        description: '{{ doc("ip__services") }}'
      - name: services_id
        description: The id of its list in `ip_services`; null for an empty list.
      - name: risks
        description: '{{ doc("ip__risks") }}'
      - name: risks_id
        description: The id of its list in `ip_risks`; null for an empty list.
      - name: ai_types
        description: '{{ doc("ip__ai_types") }}'
      - name: ai_types_id
        description: The id of its list in `ip_ai_types`; null for an empty list.
      - name: tunnels
        description: '{{ doc("ip__tunnels") }}'
      - name: tunnels_id
        description: The id of its list in `ip_tunnels`; null for an empty list.
      - name: shape
        description: The line's JSON structure if it is unusual, such as one with an unknown field.
      - name: fault
        description: What is wrong with the line. Always null once the run has succeeded.
