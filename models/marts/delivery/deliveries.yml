sources:
  - name: tideline
    schema: main
    description: What tideline's plugin records in the warehouse.
    tables:
      - name: delivery_log
        identifier: tideline_delivery_log
        description: A row for each table of each delivery, added when the delivery ends.

models:
  - name: deliveries
    description: >
      One row per delivery and table. Dry runs are left out, and so are runs that were killed
      before they could record anything.
    columns:
      - {name: invocation_id, description: The dbt invocation that delivered.}
      - {name: table_name, description: The table in the serving database.}
      - {name: as_of, description: "The date of the delivered snapshot, if it has one."}
      - {name: outcome, description: "`finished`, `out_of_time`, `interrupted` or `failed`."}
      - {name: started_at, description: "When the delivery began, in UTC."}
      - name: duration_seconds
        description: How long the whole delivery took, for a parent and its sets together.
      - {name: row_count, description: The rows in the model.}
      - {name: inserted, description: Rows inserted.}
      - {name: updated, description: Rows updated.}
      - {name: deleted, description: Rows deleted.}
      - {name: remaining, description: Changes that were planned and not written.}
