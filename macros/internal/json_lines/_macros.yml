macros:
  - name: json_types
    description: The types that a field can have, and how each is read, recognized and named.
    docs: {show: false}

  - name: json_line_type
    description: Declared fields as the type of a whole line.
    docs: {show: false}
    arguments:
      - name: fields
        type: dict[string, any]
        description: Each column's name, with its dotted `path` and its `type`.

  - name: json_pattern_of
    description: A regular expression that matches only valid JSON of a type, as usually written.
    docs: {show: false}
    arguments:
      - name: type
        type: any
        description: >
          `text`, `integer`, `number`, `boolean`, a list of one type, or a dict of types.

  - name: json_paths_of
    description: Every JSON path within a type, with what may be found there.
    docs: {show: false}
    arguments:
      - name: type
        type: any
        description: >
          `text`, `integer`, `number`, `boolean`, a list of one type, or a dict of types.
      - {name: path, type: string, description: Used in recursion.}

  - name: parse_json_lines
    description: >
      Adds a column for each declared field, with lists as canonical sets; `line_fault`, which says
      why a line cannot be read; and `shape`, for `shape_faults` to check.
    docs: {show: false}
    arguments:
      - {name: lines, type: relation, description: Rows with a column `line`.}
      - name: fields
        type: dict[string, any]
        description: Each column's name, with its dotted `path` and its `type`.

  - name: json_shape
    description: The shape of an unusual line, or `broken`.
    docs: {show: false}
    arguments:
      - {name: line, type: string, description: A SQL expression.}
      - {name: type, type: any, description: The line's declared type.}

  - name: value_faults
    description: Cases for the faults that a shape does not show, on DuckDB.
    docs: {show: false}
    arguments:
      - {name: fields, type: "dict[string, any]", description: As for `parse_json_lines`.}

  - name: read_lines
    description: A file, plain or gzipped, as one column `line`.
    docs: {show: false}
    arguments:
      - {name: file, type: "dict[string, any]", description: A row of a files model.}
      - {name: numbered, type: boolean, description: "Add `line_number`, which is null on Spark."}

  - name: longest_line
    description: The most bytes that a line of a dump may have.
    docs: {show: false}

  - name: shape_faults
    description: >
      For each `shape` among parsed records, the fields of the wrong type with what was `expected`,
      and the undeclared fields, where that is null.
    docs: {show: false}
    arguments:
      - {name: records, type: relation, description: Rows from `parse_json_lines`.}
      - name: fields
        type: dict[string, any]
        description: Each column's name, with its dotted `path` and its `type`.
