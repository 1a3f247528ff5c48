macros:
  - name: dump_files
    description: >
      A whole model: `track_files` over the JSON lines files in a folder, with no source to declare.
    arguments:
      - {name: folder, type: string, description: A folder under `TIDELINE_DATA`.}

  - name: newest_dump
    description: >
      A whole model: the records of the newest dated dump, checked and parsed once. It has
      `snapshot_date`, a column for each field, an id for each list, and a `record_hash` of the
      record's meaning. See docs/your-own-dump.md.
    arguments:
      - &files {name: files, type: relation, description: A `dump_files` model.}
      - &key {name: key, type: string, description: The column that identifies a record.}
      - &fields
        name: fields
        type: dict[string, any]
        description: >
          Each field's path and type: `text`, `integer`, `number`, `boolean`, or a list of one of
          these or of an object. The field `brand.name` becomes the column `brand_name`.

  - name: dump_columns
    description: The fields by column name, as `parse_json_lines` takes them.
    arguments: [*key, *fields]

  - name: newest_dump_files
    description: The files of the newest date, deleted ones included. Refuses a file with no date.
    arguments: [*files]

  - name: check_dump
    description: >
      Post-hook of `newest_dump`. Refuses broken lines, values of the wrong type, and two records
      for one key.
    arguments:
      - *key
      - {name: columns, type: "dict[string, any]", description: The result of `dump_columns`.}
