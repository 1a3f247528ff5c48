macros:
  - name: built_partitions
    description: >
      The table `<model>__partitions`, which holds the `version` of each partition that a model has
      built. Downstream versions derive from it.
    docs: {show: false}
    arguments:
      - name: model_relation
        type: relation
        description: A model that is incremental by partition.

  - name: duckdb__create_table_as
    description: >
      dbt copies an incremental model's new rows into a temporary table before it appends them,
      which for a day of the feed is over 10 GB. With `meta: {stream_new_rows: true}` a model gets a
      temporary view instead. Everything else goes to dbt-duckdb's macro.
    docs: {show: false}
    arguments:
      - {name: temporary, type: boolean, description: Whether dbt asks for a temporary table.}
      - {name: relation, type: relation, description: What to create.}
      - {name: compiled_code, type: string, description: The model's query.}

  - name: stale_partitions
    description: >
      Makes the calling model incremental by partition, and gives the rows of `versions` that it has
      yet to build; the model selects those partitions alone. In the same transaction, hooks drop
      the partitions whose version changed or that `versions` no longer lists, and record what was
      built. A partition whose version is null is left as it is. So a model catches up correctly
      after any failed, skipped or partial run, and a partition may have no rows.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: "The partition column, in both models."}
      - name: versions
        type: string
        description: >
          The name of a model with one row per partition and a text column `version`, which changes
          whenever the partition's input does.

  - name: build_by_partition
    description: Makes the calling model incremental by partition.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: The partition's column.}
      - name: wanted
        type: string
        description: A Jinja expression for the relation of wanted versions.

  - name: stale_partitions_query
    description: As `stale_partitions`, but gives the query, or none before there is a warehouse.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: "The partition column, in both models."}
      - name: versions
        type: string
        description: >
          The name of a model with one row per partition and a text column `version`, which changes
          whenever the partition's input does.

  - name: unbuilt_partitions
    description: A query for the wanted rows whose version the calling model has yet to build.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: The partition's column.}
      - name: wanted
        type: any
        description: A relation or subquery with that column and `version`.

  - name: drop_stale_partitions
    description: Pre-hook of `stale_partitions`.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: The partition column.}
      - {name: wanted, type: relation, description: The versions model.}

  - name: default__drop_stale_partitions
    description: "`drop_stale_partitions` on DuckDB."
    docs: {show: false}

  - name: record_partitions
    description: Post-hook of `stale_partitions`.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: The partition column.}
      - {name: wanted, type: relation, description: The versions model.}

  - name: default__record_partitions
    description: "`record_partitions` on DuckDB."
    docs: {show: false}
