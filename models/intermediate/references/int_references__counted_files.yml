models:
  - name: int_references__counted_files
    description: >
      One row per file, snapshot and wiki, which says whether those pages are counted. This depends
      on the order of arrival, so it is kept and never rebuilt.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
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
