macros:
  - name: plugin_log
    description: The rows of a table that the plugin keeps. On Spark, a copy that each call renews.
    arguments:
      - {name: log, type: relation, description: A table of the source `tideline`.}
      - {name: is_for_view, type: bool, description: Whether the copy must outlast the run.}

  - name: mart_parts
    description: Lists one file for each partition of a large mart, without reading the mart.
    arguments:
      - {name: mart, type: relation, description: The mart.}
      - {name: by, type: string, description: "The partition column, a date."}
      - name: versions
        type: string
        description: A table or CTE with that column, and a `version` that changes with its rows.

  - name: mart_shapes
    description: Each mart's columns and, for a view, its SQL.
    arguments:
      - {name: nodes, type: "list[any]", description: The marts' nodes.}

  - name: spark_mart_shapes
    description: "`mart_shapes` on Spark."

  - name: duckdb_type
    description: The name in DuckDB of a type that Spark describes.
    arguments:
      - {name: type, type: "dict[string, any]", description: From `describe … as json`.}

  - name: materialization_published_default
    description: >
      Publishes every mart that the model refers to, as one generation, if all their tests passed in
      this build. The model lists the Parquet files that hold them, through `whole_marts` and
      `mart_parts`; only files of a new version are written. On DuckDB, a view that reads only marts
      that are published with it needs no files. The model leaves nothing in the warehouse.

  - name: publish
    description: Hands marts, with their descriptions, to the plugin. Gives what it did.
    arguments:
      - {name: domain, type: string, description: The name under which they switch together.}
      - {name: mart_ids, type: "list[string]", description: The marts' unique ids.}
      - {name: parts, type: string, description: The query that lists their files.}

  - name: publish_status
    description: >
      Publishes the marts about tideline itself: its alerts, deliveries and sources. They are views
      of what the plugin records, so any build publishes them, whatever it selected or failed on.

  - name: end_build
    description: Turns the build's failures into alerts, sends what is unsent, and publishes.

  - name: whole_marts
    description: Lists one file for each of these small marts, versioned by a hash of its rows.
    arguments:
      - {name: marts, type: "list[relation]", description: The marts.}

  - name: write_parquet
    description: Writes one file. The plugin calls it for each that is missing.
    arguments:
      - {name: relation, type: string, description: The mart.}
      - {name: row_filter, type: string, description: The condition that selects the file's rows.}
      - {name: path, type: string, description: Where to write.}

  - name: dump_parts
    description: >
      Lists the files for a mart that is some days of a dump: the stored records, which all such
      marts share, and each day's bitmap of record ids.
    arguments:
      - {name: mart, type: relation, description: The mart.}
      - {name: dump, type: relation, description: The `newest_dump` model.}
      - {name: days, type: string, description: "`is_kept` or `is_newest`."}
