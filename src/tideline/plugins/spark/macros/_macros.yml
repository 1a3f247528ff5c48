macros:
  - name: spark_source_listing
    description: "`source_listing` on Spark."

  - name: described_table
    description: What the catalogue knows of a table or view.
    arguments:
      - {name: name, type: string, description: The table's full name.}

  - name: catalogue_table
    description: A table's location, and the names and types of its partition columns.
    arguments:
      - {name: name, type: string, description: The table's full name.}

  - name: partition_name
    description: The name under which a row's partition is tracked.
    arguments:
      - {name: table, type: "dict[string, any]", description: From `catalogue_table`.}

  - name: read_partitions
    description: A query with `source_file` over some partitions of a table.
    arguments:
      - {name: partitions, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: as_json, type: bool, description: Give each row as a JSON line.}

  - name: spark_files
    description: A query over files of one format, with `source_file`.
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: format, type: string, description: "`text` or `parquet`."}
      - {name: options, type: string, description: The reader's options.}

  - name: spark_lines
    description: "`source_file` and `line` of text files, or of a table's rows as JSON."
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: whole, type: bool, description: Take each file as one line.}

  - name: spark_read_typed
    description: "`read_typed` on Spark."

  - name: spark_file_rows
    description: "`file_rows` on Spark."

  - name: spark_scanned_records
    description: "`scanned_records` on Spark."

  - name: spark_scanned_cells
    description: "`scanned_cells` on Spark, for the files of one layout."

  - name: spark_utc_timestamp
    description: "`utc_timestamp` on Spark."

  - name: spark_write_parquet
    description: Has the executors write a query's rows to a folder.

  - name: spark_json_shape
    description: "`json_shape` on Spark."

  - name: variant_faults
    description: A list of the fields in a JSON value that are unknown or of the wrong type.
    arguments:
      - {name: value, type: string, description: A SQL expression.}
      - {name: type, type: any, description: A declared type.}
      - {name: path, type: string, description: Keys with dots between them.}

  - name: spark_shape_faults
    description: >
      `shape_faults` on Spark.
    arguments:
      - {name: records, type: string, description: A table or a query.}

  - name: materialization_table_tideline_spark
    description: A table on Spark, which may read its own last version.

  - name: materialization_incremental_tideline_spark
    description: An incremental model on Spark, by partition or by `unique_key`.

  - name: materialization_view_tideline_spark
    description: "A view on Spark, which runs `transaction: false` hooks too."

  - name: build_table
    description: Builds a model in a draft, runs its checks, and puts the draft in its place.
    arguments:
      - {name: sql, type: string, description: A query.}
      - {name: keeps_rows, type: bool, description: Whether the old rows stay.}
      - name: key
        type: list[string]
        description: Columns by which a new row replaces old ones.

  - name: write_draft
    description: Writes a query's rows to a model's draft table.
    arguments:
      - {name: relation, type: relation, description: The table.}
      - {name: sql, type: string, description: A query.}
      - {name: name, type: string, description: The statement's name.}
      - name: partition_by
        type: optional[string]
        description: The column by which Spark splits its files.

  - name: adopt_draft
    description: Puts a table's draft in its place.
    arguments:
      - {name: relation, type: relation, description: A table or view.}

  - name: append_draft
    description: Moves the rows of a table's draft to the end of the table.
    arguments:
      - {name: relation, type: relation, description: A table.}

  - name: draft_of
    description: The table in which Spark holds a table's next rows.
    arguments:
      - {name: relation, type: relation, description: A table or view.}

  - name: spark_replace_partitions
    description: "`replace_partitions` on Spark."

  - name: drop_emptied_partitions
    description: Drops the outdated partitions that the draft lacks.

  - name: spark__load_csv_rows
    description: Loads a seed as quoted literals.
