sources:
  - name: tideline
    schema: main
    description: What tideline's plugin records in the warehouse.
    tables:
      - name: delivery_log
        identifier: tideline_delivery_log
        description: A row for each table of each delivery, added when the delivery ends.
      - name: alert_log
        identifier: tideline_alert_log
        description: A row for each alert that a model, a hook or a failure has ever raised.
      - name: alert_checks
        identifier: tideline_alert_checks
        description: A row for each model of alerts, with the day that its data last reached.
