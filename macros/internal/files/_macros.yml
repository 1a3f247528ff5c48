macros:
  - name: date_in_path
    description: The last `20230625` or `2023-06-25` in a path as a date, or null.
    docs: {show: false}
    arguments:
      - {name: path, type: string, description: A SQL expression.}

  - name: file_rows
    description: Turns rows of a files model back into a relation named `files`.
    docs: {show: false}
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}

  - name: default__file_rows
    description: "`file_rows` on DuckDB."
    docs: {show: false}

  - name: file_list
    description: One attribute of each file, as a SQL list.
    docs: {show: false}
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.
      - {name: attribute, type: string, description: A column of the files model.}

  - name: files_to_stage
    description: >
      Makes the calling model incremental by file, and gives the rows of the files model that are
      new or corrected. The model selects those files' rows with a `source_file` column, reading
      each from its `read_path`. Rows of a corrected or withdrawn file are replaced; rows of a
      deleted file stay, through `--full-refresh` too.
    docs: {show: false}
    arguments:
      - {name: files, type: string, description: The name of the source's files model.}

  - name: source_listing
    description: >
      A source's files and, on Spark, the partitions of its table in `source_tables`, as a relation
      in DuckDB's SQL.
    docs: {show: false}
    arguments:
      - {name: folder, type: string, description: The source's folder.}
      - {name: listing, type: relation, description: The source's files.}

  - name: default__source_listing
    description: "`source_listing` on DuckDB."
    docs: {show: false}

  - name: folder_listing
    description: The files in a source's folder, as a relation in DuckDB's SQL.
    docs: {show: false}
    arguments:
      - {name: folder, type: string, description: The source's folder.}

  - name: track_files
    description: >
      The whole body of a `stg_<source>__files` model: one row for each file that the source has
      ever had, with a checksum of its unpacked content. A file is read for its checksum only when
      its size or times have changed. An empty, cut-off or corrupt file fails the model. `version`
      is what should be staged from the file: its checksum, `withdrawn`, or null (whatever is staged
      already) once it has been deleted.
    docs: {show: false}
    arguments:
      - {name: listing, type: relation, description: A source that calls `list_source_files`.}
      - name: extensions
        type: list[string]
        description: The formats to read, plain or gzipped. Other files are passed over.
      - {name: longest_line, type: integer, description: In bytes; 0 for no limit.}

  - name: tracked_files
    description: The query of `track_files`, which DuckDB always answers.
    docs: {show: false}
    arguments:
      - {name: listing, type: relation, description: The source's files.}
      - {name: extensions, type: "list[string]", description: As for `track_files`.}
      - {name: longest_line, type: integer, description: In bytes; 0 for no limit.}

  - name: require_data_folder
    description: Hook of `track_files`. Fails when `TIDELINE_DATA` does not exist.
    docs: {show: false}

  - name: check_files
    description: Hook of `track_files`. Fails on a file that did not arrive whole.
    docs: {show: false}
