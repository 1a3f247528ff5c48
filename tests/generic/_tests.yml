macros:
  - name: test_has_grain
    description: Fails if two rows agree in all of these columns.
    arguments:
      - {name: model, type: relation, description: The model.}
      - {name: columns, type: "list[string]", description: The columns that identify a row.}
      - name: partitions
        type: any
        description: >
          For a large mart, what `is_stale` takes. With `partition_by` and `versions` in the test's
          `meta`, `dbt build` then checks only the partitions that have not passed yet.
