macros:
  - name: spark__source_listing
    description: "`source_listing` on Spark."
    docs: {show: false}

  - name: described_table
    description: What the catalogue knows of a table or view.
    docs: {show: false}
    arguments:
      - {name: name, type: string, description: The table's full name.}

  - name: catalogue_table
    description: A table's location, and the names and types of its partition columns.
    docs: {show: false}
    arguments:
      - {name: name, type: string, description: The table's full name.}

  - name: partition_name
    description: The name under which a row's partition is tracked.
    docs: {show: false}
    arguments:
      - {name: table, type: "dict[string, any]", description: From `catalogue_table`.}

  - name: read_partitions
    description: A query with `source_file` over some partitions of a table.
    docs: {show: false}
    arguments:
      - {name: partitions, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: as_json, type: boolean, description: Give each row as a JSON line.}

  - name: spark_files
    description: A query over files of one format, with `source_file`.
    docs: {show: false}
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: format, type: string, description: "`text` or `parquet`."}
      - {name: options, type: string, description: The reader's options.}

  - name: spark_lines
    description: "`source_file` and `line` of text files, or of a table's rows as JSON."
    docs: {show: false}
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: whole, type: boolean, description: Take each file as one line.}

  - name: spark__read_lines
    description: "`read_lines` on Spark."
    docs: {show: false}

  - name: spark__read_typed
    description: "`read_typed` on Spark."
    docs: {show: false}

  - name: spark__file_rows
    description: "`file_rows` on Spark."
    docs: {show: false}

  - name: spark__read_json_records
    description: "`read_json_records` on Spark."
    docs: {show: false}

  - name: spark__delimited_cells
    description: The cells of files with one layout, on Spark.
    docs: {show: false}

  - name: spark__json_shape
    description: The shape of an unusual line, or `broken`, on Spark.
    docs: {show: false}

  - name: variant_faults
    description: A list of the fields in a JSON value that are unknown or of the wrong type.
    docs: {show: false}
    arguments:
      - {name: value, type: string, description: A SQL expression.}
      - {name: type, type: any, description: A declared type.}
      - {name: path, type: string, description: Keys with dots between them.}

  - name: spark__value_faults
    description: Cases for the faults that a shape does not show, on Spark.
    docs: {show: false}

  - name: spark__shape_faults
    description: "`shape_faults` on Spark."
    docs: {show: false}

  - name: materialization_table_tideline_spark
    description: A table on Spark, which may read its own last version.
    docs: {show: false}

  - name: materialization_incremental_tideline_spark
    description: An incremental model on Spark, by partition or by `unique_key`.
    docs: {show: false}

  - name: materialization_view_tideline_spark
    description: "A view on Spark, which runs `transaction: false` hooks too."
    docs: {show: false}

  - name: build_table
    description: Builds a model in a draft, runs its checks, and puts the draft in its place.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: A query.}
      - {name: keeps_rows, type: boolean, description: Whether the old rows stay.}
      - name: key
        type: list[string]
        description: Columns by which a new row replaces old ones.

  - name: write_draft
    description: Writes a query's rows to a table's draft.
    docs: {show: false}
    arguments:
      - {name: relation, type: relation, description: A table or view.}
      - {name: sql, type: string, description: A query.}
      - {name: name, type: string, description: The statement's name.}

  - name: adopt_draft
    description: Puts a table's draft in its place.
    docs: {show: false}
    arguments:
      - {name: relation, type: relation, description: A table or view.}

  - name: append_draft
    description: Moves the rows of a table's draft to the end of the table.
    docs: {show: false}
    arguments:
      - {name: relation, type: relation, description: A table.}

  - name: run_spark_hooks
    description: Runs hooks to their end.
    docs: {show: false}
    arguments:
      - {name: hooks, type: "list[any]", description: The hooks.}

  - name: spark__drop_stale_partitions
    description: "`drop_stale_partitions` on Spark."
    docs: {show: false}

  - name: spark__record_partitions
    description: "`record_partitions` on Spark."
    docs: {show: false}

  - name: overwrite_partitions
    description: >
      Writes a draft's partitions into the model, and drops the outdated ones that the draft lacks.
    docs: {show: false}
    arguments:
      - {name: draft, type: relation, description: The new rows.}
      - {name: columns, type: "list[string]", description: The columns.}
      - {name: is_outdated, type: "optional[string]", description: A condition on the partition.}

  - name: spark__load_csv_rows
    description: Loads a seed as quoted literals.
    docs: {show: false}
