macros:
  - name: built_partitions
    description: >
      A model's ledger: the table `<model>__partitions`, with the `version` of each partition that
      it holds.
    arguments:
      - {name: relation, type: relation, description: An `incremental_partitions` model.}

  - name: canonical_set
    description: >
      A list as JSON text that depends on its meaning alone: sorted at every depth, with no repeats
      and no nulls. An empty list gives null.
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - name: member_type
        type: any
        description: "`text` by default; `integer`, `number`, `boolean`, or a dict for objects."

  - name: diff_records
    description: >
      One row per key that was inserted, updated or removed between two snapshots, with the names of
      the fields that changed.
    arguments:
      - {name: old, type: relation, description: The earlier snapshot.}
      - {name: new, type: relation, description: The later snapshot.}
      - {name: key, type: string, description: A column that is unique in each.}
      - {name: hash, type: string, description: A column that differs whenever a field does.}
      - {name: fields, type: "dict[string, string]", description: Each field's name and its column.}

  - name: dump_files
    description: >
      A whole model: one row for each JSON lines file that a folder has ever had. It refuses a file
      that did not arrive whole, and warns of one that looks like data and is not read.
    arguments:
      - {name: folder, type: string, description: A folder under `TIDELINE_DATA`.}

  - name: materialization_incremental_partitions_default
    description: >
      Builds only the partitions whose version has changed. `meta.partition_by` names the partition
      column, and `meta.versions` the model that gives each partition's version. In one transaction
      it deletes outdated partitions, inserts their new rows, runs the post-hooks and records the
      versions. See docs/how-it-works.md.

  - name: is_stale
    description: >
      Marks where an `incremental_partitions` model filters its input. It compiles to `true`, and in
      a build becomes a condition that holds for the partitions being built.
    arguments:
      - name: column
        type: any
        description: >
          The partition column. For a key of the form `a/b`, the list of the two columns that it
          joins.
      - name: days_before
        type: integer
        description: >
          For a date: how many earlier days the query reads too. A change to one of them then
          rebuilds the day.

  - name: newest_dump
    description: >
      A whole model: the records of the newest dated dump, checked and parsed once. It has
      `snapshot_date`, a column for each field, an id for each list, and a `record_hash` of the
      record's meaning. See docs/your-own-dump.md.
    arguments:
      - {name: files, type: relation, description: A `dump_files` model.}
      - {name: key, type: string, description: The column that identifies a record.}
      - name: fields
        type: dict[string, any]
        description: >
          Each field's path and type: `text`, `integer`, `number`, `boolean`, or a list of one of
          these or of an object. The field `brand.name` becomes the column `brand_name`.

  - name: record_hash
    description: >
      A 63-bit hash of a row's values. Moving a value to another column changes it, and null differs
      from empty text.
    arguments:
      - name: values
        type: list[string]
        description: SQL expressions; give a list by its set id.

  - name: refuse
    description: >
      An expression that stops the model with a message about bad input. The model keeps the rows
      that it had.
    arguments:
      - name: problem
        type: string
        description: A SQL expression that names the file and the cause, with no full stop.
      - {name: advice, type: string, description: A SQL expression that says what to do next.}

  - name: set_id
    description: The id under which a list is stored once, however many records have it.
    arguments:
      - {name: canonical_set, type: string, description: A result of `canonical_set`.}

  - name: set_members
    description: >
      A child table, with one row per member of each distinct list: `<set_column>_id`, `position`
      and the member.
    arguments:
      - {name: records, type: relation, description: The parent rows.}
      - {name: set_column, type: string, description: Their column that holds a `canonical_set`.}
      - {name: member, type: string, description: The name for the member's column.}
      - name: member_type
        type: any
        description: "`text` by default; `integer`, `number`, `boolean`, or a dict for objects."

  - name: warn
    description: >
      For a hook: prints the first 50 rows of a query as warnings, under `--quiet` too.
      `--warn-error` makes them an error.
    arguments:
      - {name: sql, type: string, description: A query with a text column `message`.}

  - name: withdraw
    description: >
      Run with `dbt run-operation`. Marks files as withdrawn, so that the next build removes what
      was staged from them, until they come again with other content.
    arguments:
      - {name: source, type: string, description: "The source's folder, such as `ip_feed`."}
      - {name: day, type: "optional[string]", description: Every file with this date in its path.}
      - {name: file, type: "optional[string]", description: "One file, below the source's folder."}
      - {name: undo, type: boolean, description: Take a withdrawal back.}
