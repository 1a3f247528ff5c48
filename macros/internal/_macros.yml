macros:
  - name: is_one_of
    description: >
      A condition that a column has one of the values, as literals that let a scan skip data.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: A SQL expression.}
      - name: values
        type: list[string]
        description: The values. None makes the condition false.

  - name: query_rows
    description: Runs a small query and gives its rows as dicts, with lists and structs intact.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: The query.}
