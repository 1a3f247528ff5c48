macros:
  - name: file_list
    description: One attribute of each file, as a SQL list.
    docs: {show: false}
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.
      - {name: attribute, type: string, description: A column of the files model.}

  - name: delimited_cells
    description: The cells of files with one layout.
    docs: {show: false}
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}
      - {name: layout, type: "dict[string, any]", description: From `delimited_layouts`.}

  - name: read_typed
    description: The rows of Parquet files of one layout or, on Spark, of a table's partitions.
    docs: {show: false}
    arguments:
      - {name: files, type: any, description: Rows of the files model.}
      - {name: with_source, type: boolean, description: Whether to add `source_file`.}

  - name: utc_timestamp
    description: >
      Text as a UTC timestamp, or null. Takes year-first dates with or without a zone,
      `20240501120000`, `2024-05`, `01.05.2024` and `1 May 2024`. The plugin defines the DuckDB
      macros that it calls, and a dump defines them again for its own date format and time zone.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - {name: is_date, type: bool, description: "Whether it is a date, which no zone moves."}

  - name: cell_text
    description: >
      A cell's text, without a space after its separator or quotes around the whole of it.
    docs: {show: false}
    arguments:
      - {name: cell, type: string, description: A SQL expression.}
      - {name: layout, type: "dict[string, any]", description: The file's layout.}

  - name: file_reader
    description: >
      How to read one file of a dump: `lines`, a query with a line of JSON for each record; the
      `unit` in which a place in it is counted; its `unknown` columns; and whether it
      `may_be_empty`.
    docs: {show: false}
    arguments:
      - {name: file, type: "dict[string, any]", description: A row of the files model.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: dump_formats
    description: The endings of the files that a dump may come in.
    docs: {show: false}

  - name: longest_line
    description: The most bytes that a line of JSON may have.
    docs: {show: false}

  - name: refuse_file
    description: Stops the model with a message that names a file.
    docs: {show: false}
    arguments:
      - {name: file, type: "dict[string, any]", description: A row of the files model.}
      - {name: cause, type: string, description: "What is wrong, with no full stop."}

  - name: delimited_reader
    description: >
      `file_reader` for CSV and TSV.
    docs: {show: false}
    arguments:
      - {name: file, type: "dict[string, any]", description: A row of the files model.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: parquet_reader
    description: >
      `file_reader` for Parquet.
    docs: {show: false}
    arguments:
      - {name: file, type: "dict[string, any]", description: A row of the files model.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: row_as_line
    description: >
      The `sql` that writes a table's row as a line of JSON, and the `unknown` columns that it
      leaves out. Refuses a header that lacks the key.
    docs: {show: false}
    arguments:
      - {name: file, type: "dict[string, any]", description: A row of the files model.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - name: header
        type: list[string]
        description: The field that each column holds, or its title.
      - {name: cells, type: "list[string]", description: Each column's SQL.}
      - {name: is_text, type: boolean, description: Whether the cells are text.}

  - name: cells_as_json
    description: The JSON text of one node of the declaration, or none if no column belongs to it.
    docs: {show: false}
    arguments:
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: path, type: string, description: The node's dotted name.}
      - {name: unused, type: "dict[string, string]", description: Each field and its cell.}
      - {name: is_text, type: boolean, description: Whether the cells are text.}

  - name: text_as_json
    description: A CSV cell as the JSON value that its declared type calls for.
    docs: {show: false}
    arguments:
      - {name: cell, type: string, description: A SQL expression.}
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
