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

  - name: stop_on_problems
    description: >
      A statement that fails with the first five problems that a query finds. As a hook, it rolls
      the model back, so bad input leaves nothing behind.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: A query with a text column `problem`.}
