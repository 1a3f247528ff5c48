models:
  - name: deliveries
    description: >
      One row per delivery and table. Dry runs are left out, and so are runs that were killed before
      they could record anything.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [invocation_id, target, table_name, started_at]}
    columns:
      - {name: invocation_id, data_type: string, description: The dbt invocation that delivered.}
      - {name: table_name, data_type: string, description: The table in the serving database.}
      - name: as_of
        data_type: timestamp
        description: The date of the delivered snapshot, if it has one.
      - name: outcome
        data_type: string
        description: "`finished`, `out_of_time`, `interrupted` or `failed`."
      - {name: started_at, data_type: timestamp, description: "When the delivery began, in UTC."}
      - name: duration_seconds
        data_type: double
        description: How long the whole delivery took, for all its tables together.
      - {name: row_count, data_type: bigint, description: The rows in the model.}
      - {name: inserted, data_type: bigint, description: Rows that the delivery inserted.}
      - {name: updated, data_type: bigint, description: Rows that the delivery updated.}
      - {name: deleted, data_type: bigint, description: Rows that the delivery deleted.}
      - name: remaining
        data_type: bigint
        description: Changes that were planned and not written.
      - name: target
        data_type: string
        description: The variable that names the database, such as `TIDELINE_SERVING_URL`.
