macros:
  - name: generate_schema_name
    description: Names schemas as configured (`marts`), without dbt's usual prefix (`main_marts`).
    arguments:
      - {name: custom_schema_name, type: "optional[string]", description: The configured schema.}
      - {name: node, type: any, description: The node being named.}

  - name: query_rows
    description: Runs a small query and gives its rows as dicts, with lists and structs intact.
    arguments:
      - {name: sql, type: string, description: The query.}

  - name: stop_on_problems
    description: >
      A statement that fails with the first five problems that a query finds. As a hook, it rolls
      the model back, so bad input leaves nothing behind.
    arguments:
      - {name: sql, type: string, description: A query with a text column `problem`.}
