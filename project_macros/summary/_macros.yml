macros:
  - name: markdown_table
    description: A Markdown table, padded so that it also reads well in a terminal.
    arguments:
      - {name: rows, type: "list[dict[string, any]]", description: One or more rows.}

  - name: markdown_cell
    description: A value as literal Markdown text on one line.
    arguments:
      - {name: value, type: any, description: "Text, a number or none."}

  - name: mart_rows
    description: The rows of a query over one mart; none if the mart has not been built.
    arguments:
      - {name: mart, type: string, description: A mart's name.}
      - {name: query, type: string, description: "A query, with `{mart}` for the mart."}

  - name: summary
    description: >
      Prints the feed's recent changes, the last delivery and the open alerts as Markdown: `dbt
      run-operation summary --quiet`.
    arguments:
      - {name: days, type: integer, description: How many of the newest snapshots to list.}

  - name: summary_section
    description: A heading and a table, or nothing if the query gives no rows.
    arguments:
      - {name: title, type: string, description: The heading.}
      - {name: mart, type: string, description: A mart's name.}
      - {name: query, type: string, description: "A query, with `{mart}` for the mart."}
