macros:
  - name: track_files
    description: >
      The whole body of a `stg_<source>__files` model: one row for each file that the source has
      ever had, with a checksum of its unpacked content. A file is read for its checksum only when
      its size or times have changed. An empty, cut-off or corrupt file fails the model. `version`
      is what should be staged from the file: its checksum, `withdrawn`, or null (whatever is
      staged already) once it has been deleted.
    arguments:
      - {name: listing, type: relation, description: A source that calls `list_source_files`.}
      - name: extensions
        type: list[string]
        description: The formats to read, plain or gzipped. Other files are passed over.

  - name: files_to_stage
    description: >
      Makes the calling model incremental by file, and gives the rows of the files model that are
      new or corrected. The model selects those files' rows with a `source_file` column, reading
      each from its `read_path`. Rows of a corrected or withdrawn file are replaced; rows of a
      deleted file stay, through `--full-refresh` too.
    arguments:
      - {name: files, type: string, description: The name of the source's files model.}

  - name: withdraw
    description: >
      Run with `dbt run-operation`. Marks files as withdrawn, so that the next build removes what
      was staged from them, until they come again with other content.
    arguments:
      - {name: source, type: string, description: "The source's folder, such as `ip_feed`."}
      - {name: day, type: "optional[string]", description: Every file with this date in its path.}
      - {name: file, type: "optional[string]", description: "One file, below the source's folder."}
      - {name: undo, type: boolean, description: Take a withdrawal back.}

  - name: date_in_path
    description: The last `20230625` or `2023-06-25` in a path as a date, or null.
    arguments:
      - {name: path, type: string, description: A SQL expression.}

  - name: require_data_folder
    description: Hook of `track_files`. Fails when `TIDELINE_DATA` does not exist.

  - name: check_files
    description: Hook of `track_files`. Fails on a file that did not arrive whole.
