macros:
  - name: read_delimited
    description: >
      A query over CSV or TSV files as people save them, giving `source_file` and each of `columns`
      as text. An empty cell or Hive's `\N` is null, and no type is guessed. The separator (comma,
      tab, semicolon or bar), line ends, a BOM, title rows, blank rows, and the order and letter
      case of the header may differ from file to file. Files that are laid out alike share one
      scan. A missing required column, a row of the wrong width, an open quote or text that is not
      UTF-8 fails with the file's name. With no files, the query has no rows.
    arguments:
      - &files
        name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.
      - {name: columns, type: "list[string]", description: "The columns to give, in lower case."}
      - &required
        name: required
        type: list[string]
        description: Those of `columns` that every file must have. They identify the header row.
      - name: defaults
        type: dict[string, string]
        description: The text that a column takes in files that lack it, in place of null.

  - name: delimited_layouts
    description: >
      Reads the head of each file, all in one query, and groups the files by layout. A group has its
      `layout` and its `files`.
    arguments: [*files, *required]

  - name: without_quotes
    description: The text of a cell that is wholly quoted; any other cell as it stands.
    arguments:
      - {name: cell, type: string, description: A SQL expression.}

  - name: default__delimited_cells
    description: The cells of files with one layout, on DuckDB.
