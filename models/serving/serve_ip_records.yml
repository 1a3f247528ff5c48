models:
  - name: serve_ip_records
    description: >
      The rows and columns of `ip_records`, as the serving database gets them. This model's hook
      delivers them with their sets. Tests belong on the marts upstream: here they would run only
      after the delivery.
    columns:
      - {name: ip, description: As in `ip_records`.}
      - {name: record_hash, description: As in `ip_records`.}
      - {name: organization, description: As in `ip_records`.}
      - {name: as_number, description: As in `ip_records`.}
      - {name: as_organization, description: As in `ip_records`.}
      - {name: infrastructure, description: As in `ip_records`.}
      - {name: client_count, description: As in `ip_records`.}
      - {name: client_countries, description: As in `ip_records`.}
      - {name: client_spread, description: As in `ip_records`.}
      - {name: ai_operator, description: As in `ip_records`.}
      - {name: concentration_geohash, description: As in `ip_records`.}
      - {name: concentration_city, description: As in `ip_records`.}
      - {name: concentration_state, description: As in `ip_records`.}
      - {name: concentration_country, description: As in `ip_records`.}
      - {name: concentration_skew, description: As in `ip_records`.}
      - {name: concentration_density, description: As in `ip_records`.}
      - {name: location_city, description: As in `ip_records`.}
      - {name: location_state, description: As in `ip_records`.}
      - {name: location_country, description: As in `ip_records`.}
      - {name: proxies_id, description: As in `ip_records`.}
      - {name: behaviors_id, description: As in `ip_records`.}
      - {name: client_types_id, description: As in `ip_records`.}
      - {name: services_id, description: As in `ip_records`.}
      - {name: risks_id, description: As in `ip_records`.}
      - {name: ai_types_id, description: As in `ip_records`.}
      - {name: tunnels_id, description: As in `ip_records`.}
