models:
  - name: stg_page_summaries__files
    description: One row per file that the source has ever had. `track_files` describes the columns.

  - name: stg_page_summaries__pages
    description: >
      One row per line of a staged file, repeats included. Beside the columns below it has those of
      `page_summary`, where they are described.
    columns:
      - name: source_file
        description: The file's path below its source's folder, without `.gz`.
      - {name: unknown_fields, description: "Names of the fields that were not loaded, or null."}
