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

  - name: test_overlaps_are_told
    description: Warns when the newest files replaced earlier ones, or added to what those covered.
    arguments:
      - {name: model, type: relation, description: A model made by `counted_files`.}
      - {name: folder, type: string, description: The source's folder.}
