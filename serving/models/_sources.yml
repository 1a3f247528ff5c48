version: 2

sources:
  - name: serving
    description: The tables that the main project delivers.
    schema: "{{ target.schema }}"
    tables:
      - {name: ip_records, description: One row per address or network.}
      - {name: ip_proxies, description: Sets of proxy networks.}
      - {name: ip_behaviors, description: Sets of behaviors.}
      - {name: ip_client_types, description: Sets of client types.}
      - {name: ip_services, description: Sets of services.}
      - {name: ip_risks, description: Sets of risks.}
      - {name: ip_ai_types, description: Sets of AI activity types.}
      - {name: ip_tunnels, description: Sets of tunnels.}
      - {name: tideline_deliveries, description: The last delivery to each table.}
