macros:
  - name: double_bits
    description: A double's IEEE 754 bits as a signed integer.
    arguments:
      - {name: number, type: string, description: A SQL expression.}

  - name: row_fingerprint
    description: A hash of a whole row, for breaking ties. It is never stored.
    arguments:
      - {name: alias, type: string, description: The row's relation.}

  - name: line_hash
    description: A hash that finds a line again within one engine.
    arguments:
      - {name: line, type: string, description: A SQL expression.}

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

  - name: split_text
    description: Splits a text at one character.
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - {name: separator, type: string, description: Plain text with no quote.}

  - name: join_list
    description: Joins a list's members into a text.
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: separator, type: string, description: Plain text with no quote.}

  - name: total_of
    description: "The sum of a list: 0 if it is empty, null if it is null."
    arguments:
      - {name: list, type: string, description: A SQL expression.}

  - name: collected
    description: >
      An aggregate: the values that are not null as a sorted list, or null if there are none.
    arguments:
      - {name: value, type: string, description: A SQL expression.}

  - name: unnested
    description: In a select list, gives a row for each member of a list.
    arguments:
      - {name: list, type: string, description: A SQL expression.}

  - name: matches
    description: Whether a pattern occurs in a text.
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - name: pattern
        type: string
        description: A regular expression that RE2 and Java read alike.

  - name: without
    description: A text without any of a pattern's matches.
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - name: pattern
        type: string
        description: A regular expression that RE2 and Java read alike.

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
