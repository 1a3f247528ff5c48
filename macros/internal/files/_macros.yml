macros:
  - name: source_listing
    description: >
      A source's files and, on Spark, the partitions of its table in `source_tables`, as a relation
      in DuckDB's SQL.
    docs: {show: false}
    arguments:
      - {name: source, type: any, description: "The source, or its folder's name."}

  - name: folder_listing
    description: The files in a source's folder, as a relation in DuckDB's SQL.
    docs: {show: false}
    arguments:
      - {name: folder, type: string, description: The source's folder.}

  - name: unread_files
    description: >
      For the hook of a files model: a `message` for each file that may be data and that the model
      passed over.
    docs: {show: false}
    arguments:
      - {name: folder, type: string, description: The source's folder.}

  - name: keep_copies_until_read
    description: >
      For a files model: has the copies that it downloads removed at the end of the command, once
      the models after it that call `fetch_files` have succeeded.
    docs: {show: false}
    arguments:
      - {name: source, type: any, description: "The source, or its folder's name."}

  - name: track_files
    description: >
      The query of a `stg_<source>__files` model, which is incremental by `source_file`: one row for
      each file that the source has ever had, with a checksum of its unpacked content. A file is
      read for its checksum only when its size, times or ETag have changed. It refuses an empty, cut-off
      or corrupt file, and a link that leads nowhere. `version` is what should be staged from the
      file: its checksum, `withdrawn`, or null (whatever is staged already) once it has been
      deleted.
    docs: {show: false}
    arguments:
      - name: listing
        type: any
        description: A source that calls `list_source_files`, or a folder's name.
      - name: extensions
        type: list[string]
        description: The formats to read, plain or gzipped.
      - {name: longest_line, type: integer, description: In bytes; 0 for no limit.}

  - name: unpacked_name
    description: >
      A file's name without `.gz` or another compression's ending, in DuckDB's SQL.
    docs: {show: false}
    arguments:
      - {name: file_name, type: string, description: A SQL expression.}

  - name: is_partial
    description: >
      In a files model, a condition that holds for a file which every dump of that source names in
      `partial_files`. In DuckDB's SQL.
    docs: {show: false}
    arguments:
      - {name: file_name, type: string, description: A SQL expression.}

  - name: dump_formats
    description: >
      The endings of the files that a dump reads.
    docs: {show: false}

  - name: longest_line
    description: >
      The most bytes that a line of a dump may have.
    docs: {show: false}
