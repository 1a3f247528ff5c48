macros:
  - name: materialization_dump_default
    description: >
      Runs the model's query on the new lines of each new day, stores the records that it gives, and
      leaves a view of the newest accepted day. It holds an incomplete day back, and drops old days'
      records once the models of history have been built from them.
    docs: {show: false}

  - name: materialization_incremental_versions_default
    description: >
      Runs the query of `dump_versions` once for each day that is new, changed or withdrawn, and
      puts its rows in the place of those around that day.
    docs: {show: false}

  - name: dump_books
    description: >
      Has the Python package `tideline.dumps` do one task of a dump's bookkeeping, and gives its
      answer. Other arguments go to the task.
    docs: {show: false}
    arguments:
      - {name: task, type: string, description: "A method of `Books` in `tideline.plugins.dumps`."}
      - name: relation
        type: relation
        description: >
          The dump's model, or one that is built from it.

  - name: declaration
    description: >
      A dump's checked declaration, with its `fields`, `key`, `values` and `lists`. None while dbt
      only parses.
    docs: {show: false}
    arguments:
      - name: relation
        type: relation
        description: >
          The dump's model, or one that is built from it.

  - name: hashed_records
    description: >
      Two steps of a query, of which the last is `hashed`: typed records with their lists' ids and
      their hashes.
    docs: {show: false}
    arguments:
      - {name: records, type: string, description: The step that has the typed records.}
      - {name: dump, type: any, description: "The result of `declaration`."}

  - name: hash_of_fields
    description: >
      The `record_hash` of a record's fields outside the key.
    docs: {show: false}
    arguments:
      - {name: dump, type: any, description: "The result of `declaration`."}
      - {name: ignoring, type: bool, description: Whether to leave out the ignored fields.}

  - name: list_of_ids
    description: >
      Record ids as a bitmap, with a `block` and its `bits` in each row. The macros here call such a
      bitmap a list.
    docs: {show: false}
    arguments:
      - {name: ids, type: string, description: "A relation with a `record_id`."}

  - name: is_listed
    description: >
      The condition on which records join a bitmap of ids, in a relation named `list`.
    docs: {show: false}
    arguments:
      - {name: record_id, type: string, description: A SQL expression.}

  - name: list_without
    description: >
      The ids of one bitmap that another lacks.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A subquery.}
      - {name: other, type: string, description: A subquery.}

  - name: lists_of_days
    description: >
      The bitmaps of record ids of some accepted days, each with its `snapshot_date`.
    docs: {show: false}
    arguments:
      - {name: dump, type: relation, description: "The dump's model, or one that is built from it."}
      - {name: condition, type: string, description: "`is_newest` or `is_kept`."}

  - name: lists_of_differences
    description: >
      For each day that can be compared, two bitmaps: on the `side` named `old`, the records that only
      the day before has, and on `new` those that only the day has.
    docs: {show: false}
    arguments:
      - {name: dump, type: relation, description: "The dump's model, or one that is built from it."}

  - name: records_of_days
    description: >
      The records of some accepted days, under their public names.
    docs: {show: false}
    arguments:
      - name: relation
        type: relation
        description: >
          The dump's model, or one that is built from it.
      - {name: condition, type: string, description: "`is_newest` or `is_kept`."}

  - name: public_columns
    description: >
      A select list that gives the columns of `records` their public names.
    docs: {show: false}
    arguments:
      - {name: dump, type: any, description: "The result of `declaration`."}

  - name: without_fields
    description: >
      Names of fields, joined by commas, less some others.
    docs: {show: false}
    arguments:
      - {name: fields, type: string, description: A SQL expression.}
      - name: left_out
        type: string
        description: >
          A SQL expression for more names, joined alike.

  - name: retyped_value
    description: >
      A stored value in its field's new type. It fails on a value that this would alter.
    docs: {show: false}
    arguments:
      - {name: value, type: string, description: A SQL expression.}
      - {name: old_type, type: string, description: Its SQL type.}
      - {name: field, type: any, description: One of a declaration's fields.}
      - {name: dump_name, type: string, description: For the message.}

  - name: are_alike
    description: >
      A condition that holds if two rows have the same values, or nulls.
    docs: {show: false}
    arguments:
      - {name: one, type: string, description: A relation's name.}
      - {name: other, type: string, description: Another's.}
      - {name: columns, type: "list[string]", description: The columns to compare.}
