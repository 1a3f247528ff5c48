macros:
  - name: combined_version
    description: "An aggregate: one version for a partition that is made from several files."
    arguments:
      - name: files
        type: string
        description: The alias of a relation with `source_file` and `version`.
      - {name: settings, type: any, description: Vars that the partition also depends on.}

  - name: delimited_layouts
    description: >
      Reads the head of each file, all in one query, and groups the files by layout. A group has its
      `layout` and its `files`.
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: columns, type: "list[string]", description: The columns that are read.}
      - {name: required, type: "list[string]", description: Those that every file must have.}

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

  - name: read_delimited
    description: >
      A query over CSV or TSV files as people save them, giving `source_file` and each of `columns`
      as text. An empty cell or Hive's `\N` is null, and no type is guessed. The separator (comma,
      tab, semicolon or bar), line ends, a BOM, title rows, blank rows, and the order and letter
      case of the header may differ from file to file. Files that are laid out alike share one scan.
      A missing required column, a row of the wrong width, an open quote or text that is not UTF-8
      fails with the file's name. With no files, the query has no rows.
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.
      - {name: columns, type: "list[string]", description: "The columns to give, in lower case."}
      - name: required
        type: list[string]
        description: Those of `columns` that every file must have. They identify the header row.
      - name: defaults
        type: dict[string, string]
        description: The text that a column takes in files that lack it, in place of null.

  - name: read_json_records
    description: >
      A query with `source_file` and `record` for each JSON object in the files, which may hold
      lines, an array or pretty-printed objects. Any number of files share one scan. A broken file
      fails with its name.
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.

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
      - {name: staged, type: relation, description: The model whose ledger says what is staged.}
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
