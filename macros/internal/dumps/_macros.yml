macros:
  - name: check_dump
    description: >
      Post-hook of `newest_dump`. Refuses broken lines, values of the wrong type, and two records
      for one key.
    docs: {show: false}
    arguments:
      - {name: key, type: string, description: The column that identifies a record.}
      - {name: columns, type: "dict[string, any]", description: The result of `dump_columns`.}
