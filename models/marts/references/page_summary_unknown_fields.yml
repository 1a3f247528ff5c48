models:
  - name: page_summary_unknown_fields
    description: One row per field that some file has and that is not loaded.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [field]}
    columns:
      - {name: field, data_type: string, description: The field's name in the files.}
      - {name: file_count, data_type: bigint, description: The number of files that have the field.}
      - name: example_file
        data_type: string
        description: The path of one file that has the field.
      - {name: first_snapshot, data_type: date, description: The oldest snapshot with the field.}
      - {name: last_snapshot, data_type: date, description: The newest snapshot with the field.}
