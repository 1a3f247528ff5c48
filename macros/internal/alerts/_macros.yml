macros:
  - name: announce
    description: >
      Hands a query's rows to the plugin as alerts, and prints those that are news. Without
      `--quiet` it also lists the open ones. An open alert of the severity `error` fails the model.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: The alerts.}
      - {name: kind, type: string, description: The kind of those rows that name none.}
      - {name: is_model, type: bool, description: "Whether the rows are a model's, not a hook's."}
      - {name: newest_day, type: "optional[string]", description: The day that the data reaches.}

  - name: newest_day_of
    description: The greatest value of a column.
    docs: {show: false}
    arguments:
      - {name: days, type: "optional[string]", description: "The column, as `model.column`."}
