models:
  - name: serve_ip_records
    description: >
      The rows and columns of `ip_records`, as the serving database gets them. This model's hook
      delivers them with their sets. Tests belong on the marts upstream: here they would run only
      after the delivery.
