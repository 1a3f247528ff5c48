macros:
  - name: utc_timestamp
    description: >
      Text as a UTC timestamp, or null. Takes year-first dates with or without a zone,
      `20240501120000`, `2024-05`, `01.05.2024` and `1 May 2024`. The plugin defines the DuckDB
      macros that it calls, and a dump defines them again for its own date format and time zone.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - {name: is_date, type: bool, description: "Whether it is a date, which no zone moves."}
