macros:
  - name: json_pattern_of
    description: >
      A regular expression that matches the usual spellings of a declared type, and nothing invalid.
    docs: {show: false}
    arguments:
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.

  - name: parsed_lines
    description: >
      The steps of a query from lines of JSON to typed, canonical records. The last, `checked`, has
      each line's `fault`, and its `shape` if it is not a usual one.
    docs: {show: false}
    arguments:
      - {name: lines, type: string, description: The step that has the lines.}
      - {name: dump, type: any, description: "The result of `declaration`."}

  - name: json_shape
    description: The shape of an unusual line, or `broken`.
    docs: {show: false}
    arguments:
      - {name: line, type: string, description: A SQL expression.}
      - {name: type, type: any, description: The line's declared type.}

  - name: value_faults
    description: Pairs of a condition and a message, for the values that their types would alter.
    docs: {show: false}
    arguments:
      - {name: given, type: string, description: A SQL expression.}
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: name, type: string, description: The field's dotted name.}
      - {name: depth, type: integer, description: Used in recursion.}

  - name: shape_faults
    description: >
      For each shape, its fields that are not the `expected` type or, with null there, unknown.
    docs: {show: false}
    arguments:
      - {name: records, type: string, description: A table or a query.}
      - {name: line_type, type: "dict[string, any]", description: The fields as one tree.}

  - name: json_nodes_of
    description: >
      Each node of a declared type: its JSON path, its name, and what a line's shape may have there.
    docs: {show: false}
    arguments:
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: path, type: string, description: Used in recursion.}
      - {name: field, type: string, description: Used in recursion.}

  - name: with_long_numbers_quoted
    description: >
      A line of JSON in which each number that a float may not hold is marked text.
    docs: {show: false}
    arguments:
      - {name: line, type: string, description: A SQL expression.}
      - {name: all, type: bool, description: Whether to treat every number so.}

  - name: with_long_numbers_unquoted
    description: JSON text in which the marked numbers are numbers again.
    docs: {show: false}
    arguments:
      - {name: json, type: string, description: A SQL expression.}

  - name: hidden_shape_faults
    description: >
      `when` clauses for faults of structure that `shape_faults` cannot see.
    docs: {show: false}
    arguments:
      - {name: line_type, type: "dict[string, any]", description: The fields as one tree.}

  - name: depth_of
    description: >
      How many lists and objects lie around the innermost value of a JSON text.
    docs: {show: false}
    arguments:
      - {name: json, type: string, description: A SQL expression.}

  - name: as_spelled
    description: >
      A value of the type `any`, with each number in it as the line spelled it.
    docs: {show: false}
    arguments:
      - {name: value, type: string, description: A SQL expression.}
