macros:
  - name: stale_marker_pattern
    description: A regular expression for what `is_stale` compiles to.
    docs: {show: false}

  - name: stale_markers
    description: The columns and days before of each `is_stale` in a query.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: The model's compiled query.}

  - name: fill_stale_markers
    description: A query with a real condition in place of each `is_stale`.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: The model's compiled query.}
      - name: partitions
        type: list[dict[string, any]]
        description: Rows of `changed_partitions`.

  - name: in_partitions
    description: A condition that a row is in one of the partitions.
    docs: {show: false}
    arguments:
      - name: columns
        type: list[string]
        description: The key's column, or the two that it joins.
      - name: partitions
        type: list[dict[string, any]]
        description: Rows of `changed_partitions`.
      - name: days_before
        type: integer
        description: How many days before each stale day count too.

  - name: in_day_ranges
    description: A condition that a date is among some days, as ranges.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: A SQL expression.}
      - {name: days, type: "list[string]", description: "The days, in order."}
      - name: days_before
        type: integer
        description: How many days before each stale day count too.

  - name: in_pairs
    description: A condition that two columns match one of some keys of the form `a/b`.
    docs: {show: false}
    arguments:
      - {name: outer, type: string, description: A SQL expression.}
      - {name: inner, type: string, description: A SQL expression.}
      - {name: keys, type: "list[string]", description: The keys.}

  - name: versions_model
    description: The name in `meta.versions`, or else that of the first model that this one refers to.
    docs: {show: false}

  - name: wanted_versions
    description: >
      A subquery with the version that each partition should have: the one that `meta.versions`
      gives, mixed with `meta.settings` and with the versions of the days that the model looks back
      on. `meta.versions_where` is a condition on the rows that count.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: The model's compiled query.}
      - {name: settings, type: any, description: In place of `meta.settings`.}

  - name: changed_partitions
    description: >
      A query for the `key` of each partition to build (`is_stale`), to delete (`is_built`), or
      both. One whose wanted version is null stays as it is.
    docs: {show: false}
    arguments:
      - {name: wanted, type: string, description: The result of `wanted_versions`.}
      - name: built
        type: optional[relation]
        description: The table of built partitions, or none if nothing is built.

  - name: record_versions
    description: Writes the table `<model>__partitions`, which has the version of each built partition.
    docs: {show: false}
    arguments:
      - {name: wanted, type: string, description: The result of `wanted_versions`.}
      - name: built
        type: optional[relation]
        description: The table of built partitions, or none if nothing is built.
      - {name: into, type: relation, description: The table of built partitions.}
      - {name: code, type: "optional[string]", description: The `code_version` of what was built.}

  - name: has_partitions
    description: >
      Whether the model adds to a table that exists: `is_incremental` for `incremental_partitions`.
    docs: {show: false}

  - name: replace_partitions
    description: Deletes the outdated partitions, inserts the new rows, and runs the checks.
    docs: {show: false}
    arguments:
      - {name: new_rows, type: string, description: A query.}
      - {name: column, type: string, description: The partition column.}
      - name: outdated
        type: list[dict[string, any]]
        description: Rows of `changed_partitions`.
      - {name: is_new, type: bool, description: Whether to make the table anew.}

  - name: build_partitions
    description: Builds what is stale, deletes what is no longer listed, and records the versions.
    docs: {show: false}
    arguments:
      - {name: column, type: string, description: The partition column.}
      - {name: ledger, type: relation, description: The table of built partitions.}

  - name: stored_partitions
    description: >
      The kinds of partition that the table holds: by `code_version`, whether they `can_be_built`
      again, and whether their input `is_gone`. It adds `code_version` to a `<model>__partitions`
      table without one.
    docs: {show: false}
    arguments:
      - {name: wanted, type: string, description: The result of `wanted_versions`.}
      - {name: ledger, type: relation, description: The table of built partitions.}

  - name: mark_outdated
    description: Makes stale each partition that can be built again.
    docs: {show: false}
    arguments:
      - {name: wanted, type: string, description: The result of `wanted_versions`.}
      - {name: ledger, type: relation, description: The table of built partitions.}
      - name: but_for_code
        type: optional[string]
        description: Partitions with this `code_version` are left alone.

  - name: match_columns
    description: >
      Compares the table's columns with the query's. Gives `replaced` when the table is to be made
      anew. A table that must keep its rows gets the new columns, which gives `added`, or `same`
      under `on_schema_change='append_new_columns'`.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: The model's compiled query.}
      - name: has_gone_partitions
        type: bool
        description: Whether the table holds a partition whose input is gone.

  - name: code_version
    description: >
      A hash of the code behind a model's rows: that of `code_behind`, the macros that it calls,
      and the values of the vars and environment variables that they name. Compiled SQL would not
      do, since it may name the day's files.
    docs: {show: false}
    arguments:
      - {name: node_id, type: string, description: The `unique_id` of a model or test.}
      - {name: nodes, type: "optional[list[any]]", description: "Its `code_behind`, if at hand."}

  - name: code_behind
    description: >
      A node, and the models and seeds upstream whose rows follow from their code. An incremental
      model, a snapshot or a dump keeps its rows when its code changes, so the search ends there.
    docs: {show: false}
    arguments:
      - {name: node_id, type: string, description: The `unique_id` of a model or test.}

  - name: column_types
    description: The names and types of a query's columns.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: A query.}

  - name: run_each_hook
    description: Runs hooks to their end.
    docs: {show: false}
    arguments:
      - {name: hooks, type: "list[any]", description: The hooks.}
