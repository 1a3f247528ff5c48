macros:
  - name: generate_schema_name
    description: Names schemas as configured (`marts`), without dbt's usual prefix (`main_marts`).
    arguments:
      - {name: custom_schema_name, type: "optional[string]", description: The configured schema.}
      - {name: node, type: any, description: The node being named.}

  - name: materialization_test_default
    description: >
      dbt's own, and two things more. A test with a column `message` prints the rows that it finds.
      In `dbt build`, a test with `meta.versions` checks only the partitions that have not passed it
      yet.

  - name: check_new_partitions
    description: >
      Runs a test on the partitions that have not yet passed it, and records them if they pass.

  - name: duckdb__list_schemas
    description: dbt-duckdb's own, for a database whose name comes in quotes.
    arguments:
      - {name: database, type: "optional[string]", description: The database.}
