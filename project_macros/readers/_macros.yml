macros:
  - name: combined_version
    description: "An aggregate: one version for a partition that is made from several files."
    arguments:
      - name: files
        type: string
        description: The alias of a relation with `source_file` and `version`.
      - {name: settings, type: any, description: Vars that the partition also depends on.}

  - name: local_file_rows
    description: "`file_rows` in DuckDB's SQL, whatever the warehouse is."
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}

  - name: file_rows
    description: Turns rows of a files model back into a relation named `files`.
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}

  - name: files_to_stage
    description: >
      The rows of a files model that are new or corrected, for an `incremental_partitions` model to
      read from their `read_path`.
    arguments:
      - {name: files, type: relation, description: The source's files model.}

  - name: stale_rows
    description: >
      The rows of a versions model for the partitions that the calling model is about to build.
    arguments:
      - {name: versions, type: relation, description: The model that `meta.versions` names.}

  - name: folder_value
    description: The value of a `column=value` folder in a path, or null.
    arguments:
      - {name: path, type: string, description: A SQL expression.}
      - {name: column, type: string, description: The column's name.}

  - name: newest_data_at
    description: >
      The freshness query of a source: when its newest file, staged or waiting, was modified, but no
      later than the end of the date in the file's path. Withdrawn files do not count. A source that
      has never had a file is always fresh.
    arguments:
      - {name: folder, type: string, description: "The source's folder, such as `ip_feed`."}

  - name: ip_feed_partial_files
    description: A pattern for the paths of the feed's files that hold only some of its records.

  - name: scan_files
    description: >
      Has the reader open a source's files, by the options in the var `reading`. Gives the scans of
      `cells` and of JSON `records`, the `typed` Parquet files, and a table's `partitions`. Files
      that are written alike share a scan. A bad file fails with its line and the cause.
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.
      - name: columns
        type: dict[string, string]
        description: Each column, as `whole`, `fraction`, `time` or `text`.
      - {name: required, type: "list[string]", description: Those that a CSV file must have.}
      - name: defaults
        type: dict[string, string]
        description: The text that a column takes in CSV files that lack it, in place of null.

  - name: scanned_cells
    description: >
      A query with `source_file` and each column as text, for the rows of CSV and TSV files. An
      empty cell is null.
    arguments:
      - {name: scans, type: "dict[string, any]", description: From `scan_files`.}

  - name: scanned_records
    description: A query with `source_file` and `record`, for each object in JSON files.
    arguments:
      - {name: scans, type: "dict[string, any]", description: From `scan_files`.}
      - {name: folder, type: string, description: "The source's folder, for messages."}
      - {name: partitions, type: "list[any]", description: A table's partitions to read as JSON too.}

  - name: typed_groups
    description: >
      Groups Parquet files or table partitions that hold some fields alike, so that a group needs
      one scan. A group has `files`, and the `names` that they have.
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: names, type: "list[string]", description: The fields that matter.}

  - name: counted_files
    description: >
      The query of an incremental model that says which slices of a source's files are counted. Of
      several copies, one is. The call block compares new content with old: it is given the slices,
      whose `part` is `earlier`, `fresh`, or `rewritten` for what a file held before it changed. It
      selects `fingerprint`, `overlap` and `new_file` for each old slice that a new file overlaps.
    arguments:
      - {name: files, type: relation, description: The source's files model.}
      - {name: staged, type: relation, description: The staging model that reads the files.}
      - name: contents
        type: string
        description: >
          A relation with a row per file and slice, and `figures` that are equal for equal content.
          Where they are null, only the same bytes make a copy.
      - {name: slice, type: "dict[string, string]", description: The slice's columns and types.}
      - {name: measures, type: "dict[string, string]", description: Other columns to keep.}

  - name: overlap_verdict
    description: "`replaced`, `added`, `unclear`, or null when new files hardly overlap an old one."
    arguments:
      - {name: old, type: string, description: How much the old one holds.}
      - {name: new, type: string, description: How much the new ones hold.}
      - {name: repeated, type: string, description: How much both hold.}
      - {name: is_correction, type: string, description: The source's evidence for a correction.}
      - {name: is_addition, type: string, description: Its evidence for a late part.}
      - {name: can_replace, type: string, description: False where that would lose other data.}

  - name: refuse_overlap
    description: Fails the build on an unclear overlap, with the commands that settle it.
    arguments:
      - {name: folder, type: string, description: The source's folder.}
      - {name: new_file, type: string, description: The file that came.}
      - {name: old_file, type: string, description: The file that it overlaps.}

  - name: repeated_items
    description: For each old slice, how many of its items the fresh files hold too.
    arguments:
      - {name: items, type: string, description: "A relation with `item_id` and `item_version`."}
      - {name: slices, type: string, description: As `counted_files` gives them.}
      - {name: slice, type: "list[string]", description: The slice's columns.}

  - name: add_missing_column
    description: As a pre-hook, adds a column that the table of an older warehouse lacks.
    arguments:
      - {name: name, type: string, description: The column.}
      - {name: type, type: string, description: Its type.}

  - name: read_typed_records
    description: Each row of some Parquet files as a JSON `record`, with its `source_file`.
    arguments:
      - {name: files, type: "list[any]", description: One of `typed_groups`.}

  - name: date_in_path
    description: The last `20230625` or `2023-06-25` in a path as a date, or null.
    docs: {show: false}
    arguments:
      - {name: path, type: string, description: A SQL expression.}

  - name: file_list
    description: One attribute of each file, as a SQL list.
    docs: {show: false}
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.
      - {name: attribute, type: string, description: A column of the files model.}

  - name: read_typed
    description: The rows of Parquet files of one layout or, on Spark, of a table's partitions.
    docs: {show: false}
    arguments:
      - {name: files, type: any, description: Rows of the files model.}
      - {name: with_source, type: bool, description: Whether to add `source_file`.}
