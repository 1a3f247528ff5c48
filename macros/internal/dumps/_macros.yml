macros:
  - name: check_dump
    description: >
      Post-hook of `newest_dump`. Refuses broken lines, values of the wrong type, and two records
      for one key.
    docs: {show: false}
    arguments:
      - {name: key, type: string, description: The column that identifies a record.}
      - {name: columns, type: "dict[string, any]", description: The result of `dump_columns`.}

  - name: dump_columns
    description: The fields by column name, as `parse_json_lines` takes them.
    docs: {show: false}
    arguments:
      - {name: key, type: string, description: The column that identifies a record.}
      - name: fields
        type: dict[string, any]
        description: >
          Each field's path and type: `text`, `integer`, `number`, `boolean`, or a list of one of
          these or of an object. The field `brand.name` becomes the column `brand_name`.

  - name: newest_dump_files
    description: The files of the newest date, deleted ones included. Refuses a file with no date.
    docs: {show: false}
    arguments:
      - {name: files, type: relation, description: A `dump_files` model.}
