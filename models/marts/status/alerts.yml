models:
  - name: alerts
    description: >
      One row per alert, open or past: what the models in `models/alerts/` found, files that were
      not read, and builds and deliveries that failed or did not finish.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [alert_id]}
    columns:
      - name: alert_id
        data_type: string
        description: Stays the same while the alert's days and message change.
      - name: source_name
        data_type: string
        description: The source whose data raised it; null for a build or a delivery.
      - {name: kind, data_type: string, description: "Such as `outage` or `failed_delivery`."}
      - name: subject
        data_type: string
        description: What it is about, such as a country; otherwise its message.
      - {name: severity, data_type: string, description: "`warn`, or `error` if it fails builds."}
      - {name: is_open, data_type: boolean, description: Whether it still holds.}
      - name: first_day
        data_type: date
        description: The first day of data that the alert is about, if it is about days.
      - {name: last_day, data_type: date, description: The last such day so far.}
      - {name: message, data_type: string, description: "What happened, and what to do."}
      - {name: raised_at, data_type: timestamp, description: "When a build first saw it, in UTC."}
      - name: announced_at
        data_type: timestamp
        description: When it was last announced; null if it was history when first seen.
