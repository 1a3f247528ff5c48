models:
  - name: int_spinners__counted_files
    description: >
      One row per file and ping day, which says whether those pings are counted. This depends on
      the order of arrival, so it is kept and never rebuilt.
    columns:
      - {name: ping_day, description: "The UTC day on which the ping was submitted, or else created."}
      - {name: source_file, description: "The file's path below its source's folder, without `.gz`."}
      - {name: version, description: The version of the file that was staged.}
      - {name: fingerprint, description: "A hash of these rows, equal for copies of a file."}
      - name: arrival
        description: >
          The file's place in the order of arrival. It rises with each build that finds new or
          returned files.
      - {name: overlap, description: "`replaced` or `added` when the newest files repeat these rows."}
      - {name: is_replaced, description: "The file was deleted, and another took its place."}
      - {name: is_counted, description: Whether the marts include these rows.}
      - {name: replaced_by, description: The file that corrected these rows.}
