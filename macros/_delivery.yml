macros:
  - name: deliver
    description: |
      A post-hook that makes a table in `TIDELINE_SERVING_URL` equal to the model, writing only the
      rows that differ. It must be quoted and have `transaction: false`, and it writes only in a
      `dbt build` that has passed every upstream test. The counts go to the model's
      `adapter_response` in `run_results.json`. See docs/sync.md.

      ```sql
      {% raw %}{{ config(post_hook={'sql': "{{ tideline.deliver(key='sku') }}", 'transaction': false}) }}{% endraw %}
      ```
    arguments:
      - name: key
        type: any
        description: >
          A column or a list of columns. Without it the table's own key is used, and a table with
          no key is compared by whole rows, with duplicates counted.
      - name: compare
        type: any
        description: >
          A column, or a list of them, that changes whenever the row does. In a table of over 100,000
          rows that tideline created, only it and the key are read back, besides a spot check.
      - {name: table, type: "optional[string]", description: "The table's name, if not the model's."}
      - name: sets
        type: list[any]
        description: >
          Child tables that hold each distinct list once, each as `{'relation': ref(…), 'key': […]}` and
          optionally `table`. The key starts with the id column that the model also has.
      - name: as_of
        type: optional[string]
        description: >
          A query for the date or time of the data. An older one is refused, and null delivers
          nothing.
      - name: groups
        type: optional[string]
        description: >
          A SQL expression over the key. A delivery is refused if all rows with one of its values
          would go.
      - name: related
        type: list[any]
        description: >
          More tables to write together with this one, in an order that their foreign keys allow.
          Each is a `ref(…)`, or a dict with `relation` and any of `table`, `key`, `compare`,
          `ignore`, `keyless`, `max_shrink`, `max_loss`, `types`, `indexes`, `keep_missing`,
          `mark_missing` and `stamp`.
      - name: ignore
        type: any
        description: Columns whose changes alone are not worth a write, and that `compare` leaves out.
      - name: keyless
        type: bool
        description: Replace changed rows if no key identifies them, although the table has a primary key.
      - name: max_shrink
        type: any
        description: The share of its rows, from 0 to 1, that the table may lose in one delivery.
      - name: max_loss
        type: dict[string, any]
        description: By column, the share of its values, from 0 to 1, that it may lose. With `as_of`, the others may lose 0.8.
      - name: target
        type: string
        description: The name of the variable that holds the database's URL, if not `TIDELINE_SERVING_URL`.
      - name: types
        type: dict[string, any]
        description: By column, its type in the database's own SQL, for when tideline creates it.
      - name: indexes
        type: list[any]
        description: >
          More indexes for a table that tideline created. Each is a column, a list of columns, or
          `{'columns': […], 'unique': true}`.
      - name: day_before
        type: any
        description: For `deliver_dump` alone, which gives the previous day so that less is compared and sent.
      - name: misdated
        type: list[string]
        description: For `deliver_dump` alone. Days whose files were renamed to an earlier date, so that a table which holds one may go back.
      - name: keep_missing
        type: bool
        description: Insert and update, and never delete. It also goes for `related` tables that do not say otherwise.
      - name: mark_missing
        type: optional[string]
        description: >
          A column in which a row that the model no longer has gets the time, or true if it is a
          boolean. The row stays, and gets NULL or false when it returns.
      - name: stamp
        type: optional[string]
        description: A column that gets the time in each row that is inserted, changed, marked or unmarked.

  - name: delivered_tables
    description: The tables of a `deliver` call, each with a name and a relation that the plugin can read.
    docs: {show: false}
    arguments:
      - {name: given, type: "list[any]", description: "Relations, or dicts with a `relation`."}

  - name: reason_to_hold
    description: |
      For a hook that lets data out of the warehouse. Gives none if this is a full `dbt build` in
      which every model upstream of the caller was built and every test there passed, and otherwise
      the reason.

      ```sql
      {% raw %}{% set reason = tideline.reason_to_hold() %}
      {% if reason %}{{ log('Not exported: ' ~ reason, info=true) }}{% endif %}{% endraw %}
      ```
