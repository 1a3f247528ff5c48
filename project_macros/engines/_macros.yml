macros:
  - name: row_fingerprint
    description: A hash of a whole row, for breaking ties. It is never stored.
    arguments:
      - {name: alias, type: string, description: The row's relation.}

  - name: materialized
    description: Tells DuckDB to compute a CTE once. Spark takes no such hint.

  - name: is_json
    description: Whether a text is one JSON value.
    arguments:
      - {name: text, type: string, description: A SQL expression.}

  - name: json_field
    description: The text at a path in JSON text.
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - {name: path, type: string, description: Keys with dots between them.}

  - name: item
    description: A list's member, counted from 1, or null.
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: position, type: any, description: A number or an expression.}

  - name: let
    description: In a call block, names a value so that it is computed once.
    arguments:
      - {name: name, type: string, description: The name.}
      - {name: value, type: string, description: A SQL expression.}

  - name: total_of
    description: "The sum of a list: 0 if it is empty, null if it is null."
    arguments:
      - {name: list, type: string, description: A SQL expression.}

  - name: date_or_null
    description: A date, or null if there is no such day.
    arguments:
      - {name: year, type: string, description: A SQL expression.}
      - {name: month, type: string, description: A SQL expression.}
      - {name: day, type: string, description: A SQL expression.}

  - name: day_number
    description: A date as a count of days.
    arguments:
      - {name: day, type: string, description: A SQL expression.}

  - name: seconds_between
    description: The seconds from one timestamp to another.
    arguments:
      - {name: start, type: string, description: A SQL expression.}
      - {name: end, type: string, description: A SQL expression.}

  - name: extracted
    description: The pattern's first group, or empty text.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - name: pattern
        type: string
        description: A regular expression that RE2 and Java read alike.

  - name: local_rows
    description: As `query_rows`, for a query that only DuckDB and tideline's plugins can answer.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: A query.}
