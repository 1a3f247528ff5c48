macros:
  - name: alert
    description: |
      For a hook: announces each row of a query once, and closes the alerts of this kind that the
      model reported before and no longer does.

      ```sql
      tideline.alert("select sku || ' is sold out.' as message from " ~ this ~ " where quantity = 0", 'stock')
      ```
    arguments:
      - {name: sql, type: string, description: A query with the columns of a model of alerts.}
      - {name: kind, type: string, description: "What the rows are about, such as `unread_file`."}

  - name: materialization_alerts_default
    description: |
      Announces each row of the model once. It needs a `message`, and may have `kind`, `subject`,
      `first_day`, `last_day`, `is_open`, `severity` and `announce_end`. In `meta`, `days` names
      the `model.column` that tells how far the data reaches. The model leaves no table.

      ```sql
      config(materialized='alerts', meta={'days': 'outage_signals.day'})
      ```

  - name: built_partitions
    description: |
      A model's table `<model>__partitions`, with the `version` of each partition that
      it holds.

      ```sql
      {% raw %}select day, version from {{ tideline.built_partitions(ref('daily_sales')) }}{% endraw %}
      ```
    arguments:
      - {name: relation, type: relation, description: An `incremental_partitions` model.}

  - name: canonical_set
    description: |
      A list as JSON text that depends on its meaning alone: sorted at every depth, with no repeats
      and no nulls. An empty list gives null.

      ```sql
      {% raw %}select sku, {{ tideline.canonical_set('tags') }} as tags from products{% endraw %}
      ```
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - name: member_type
        type: any
        description: "`text` by default; `integer`, `number`, `boolean`, or a dict for objects."

  - name: diff_records
    description: |
      One row per key that was inserted, updated or removed between two snapshots, with the names of
      the fields that changed.

      ```sql
      {% raw %}{{ tideline.diff_records(
          ref('old_products'), ref('products'), key='sku', hash='record_hash', fields={'price': 'price'}
      ) }}{% endraw %}
      ```
    arguments:
      - {name: old, type: relation, description: The earlier snapshot.}
      - {name: new, type: relation, description: The later snapshot.}
      - {name: key, type: any, description: "A column, or a list of them, that is unique in each."}
      - {name: hash, type: string, description: A column that differs whenever a field does.}
      - {name: fields, type: "dict[string, string]", description: Each field's name and its column.}

  - name: dump_files
    description: |
      A whole model: one row for each data file that a folder has ever had. It
      refuses a file that did not arrive whole, and tells of one that looks like data and is not read.

      ```sql
      {% raw %}{{ tideline.dump_files('products') }}{% endraw %}
      ```
    arguments:
      - {name: folder, type: string, description: A folder under `TIDELINE_DATA`.}

  - name: fetch_files
    description: |
      Gives back the rows, once each one's `path` is a file on this machine. In object storage it
      downloads those that have no copy. For a folder it does nothing.

      ```sql
      {% raw %}{% set files = tideline.fetch_files(new_files) %}{% endraw %}
      ```
    arguments:
      - name: files
        type: list[any]
        description: The rows of a files model that are about to be read, each with its `path`.

  - name: materialization_incremental_partitions_default
    description: |
      Builds only the partitions whose version, or whose code, has changed. One whose version is
      null keeps its rows. `meta.partition_by` names the partition column, and `meta.versions` the
      model that gives each partition's version, in the rows that meet `meta.versions_where`. In one
      transaction it deletes outdated partitions, inserts their new rows, runs the post-hooks and
      records the versions. See docs/models.md#partitions.

      ```sql
      {% raw %}-- depends_on: {{ ref('day_versions') }}
      {{ config(
          materialized='incremental_partitions', meta={'partition_by': 'day', 'versions': 'day_versions'}
      ) }}{% endraw %}
      ```

  - name: is_stale
    description: |
      Marks where an `incremental_partitions` model filters its input. It compiles to `true`, and in
      a build becomes a condition that holds for the partitions being built.

      ```sql
      {% raw %}select * from {{ ref('sales') }} where {{ tideline.is_stale('day', days_before=7) }}{% endraw %}
      ```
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
    description: |
      A whole model. Its query turns a dump's lines into typed, hashed records. A build runs it on
      each new day and stores the records, and the model is a view of the newest accepted day. That
      has `snapshot_date`, a column for each field, an id for each list, and a `record_hash` of the
      record's meaning. It also takes the options for reading a file, such as `delimiter` and
      `date_format`. See docs/dumps.md.

      ```sql
      {% raw %}{{ tideline.newest_dump(ref('stg_products__files'), key='sku', fields={
          'sku': 'text', 'price': 'decimal(8,2)', 'tags': ['text'],
      }) }}{% endraw %}
      ```
    arguments:
      - {name: files, type: "relation", description: "A `dump_files` model."}
      - name: key
        type: any
        description: >
          The column, or the list of them, that identifies a record.
      - name: fields
        type: dict[string, any]
        description: >
          Each field's name and type: `text`, `integer`, `number`, `boolean`, `date`, `timestamp`,
          `decimal(p,s)`, `json`, `any`, or a list or object of these. The field `brand.name` becomes the
          column `brand_name`.
      - name: columns
        type: dict[string, any]
        description: >
          More fields, each under the name of its column, with its `path` and `type`.
      - {name: ignore, type: "list[string]", description: "Fields whose changes do not count."}
      - name: leave_out
        type: list[string]
        description: >
          Unknown fields that need no alert.
      - {name: keep_snapshots, type: "integer", description: "Days that keep their records; 7 by default."}
      - name: keep_changes
        type: optional[integer]
        description: >
          Days that keep their changes; 30 by default.
      - name: max_shrink
        type: optional[float]
        description: >
          The share of its records that a day may lose; 0.05 by default.
      - name: max_loss
        type: dict[string, float]
        description: >
          For a column, the share of its values that it may lose; 0.8 by default.
      - name: groups
        type: optional[string]
        description: >
          A SQL expression over the key. A day is held back if all records with one of its values
          are gone.
      - name: partial_files
        type: optional[string]
        description: >
          A regular expression for the paths of files to skip, because they hold only some records.
      - name: hashed_in_order
        type: list[string]
        description: >
          Columns that enter the hash by their place and not their name.

  - name: dump_list
    description: |
      A whole model: one row per member of each distinct list in a dump's newest day, with the
      list's id and the member's `position`. An object gives a column for each of its fields.

      ```sql
      {% raw %}{{ tideline.dump_list(ref('catalogue'), 'tags', member='tag') }}{% endraw %}
      ```
    arguments:
      - {name: dump, type: "relation", description: "A `newest_dump` model."}
      - {name: column, type: "string", description: "The list's column."}
      - {name: member, type: "string", description: "The column for a member that is no object."}

  - name: dump_table
    description: |
      A dump's `history` as a subquery: each record of each kept day. Staging models also name its
      internal tables by this.

      ```sql
      {% raw %}select * from {{ tideline.dump_table(ref('catalogue'), 'history') }} as history{% endraw %}
      ```
    arguments:
      - {name: dump, type: relation, description: "A `newest_dump` model."}
      - name: name
        type: string
        description: >
          `history`, or an internal table: `records`, `accepted_days`, or `lists` (each day's bitmap
          of record ids).

  - name: deliver_dump
    description: |
      A post-hook: `deliver`, with the key, hash, date and limits of the dump that the model is
      built from, and with the `dump_list` models that it depends on. It takes the arguments of
      `deliver` too.

      ```sql
      {% raw %}{{ config(post_hook={'sql': '{{ tideline.deliver_dump() }}', 'transaction': false}) }}{% endraw %}
      ```

  - name: record_hash
    description: |
      A 63-bit hash of a row's values. Moving a value to another column changes it, and null differs
      from empty text.

      ```sql
      {% raw %}select *, {{ tideline.record_hash(['name', 'price', 'tags_id']) }} as record_hash from products{% endraw %}
      ```
    arguments:
      - name: values
        type: list[string]
        description: SQL expressions; give a list by its `set_id`.
      - name: by_name
        type: dict[string, string]
        description: >
          More expressions, each under a name. One counts only where it has a value, so adding it
          changes no other row's hash.

  - name: refuse
    description: |
      An expression that stops the model with a message about bad input. The model keeps the rows
      that it had.

      ```sql
      {% raw %}case when price < 0 then {{ tideline.refuse("sku || ' has a negative price'") }} else price end{% endraw %}
      ```
    arguments:
      - name: problem
        type: string
        description: A SQL expression that names the file and the cause, with no full stop.
      - {name: advice, type: string, description: A SQL expression that says what to do next.}

  - name: set_id
    description: |
      The id under which a list is stored once, however many records have it.

      ```sql
      {% raw %}select sku, {{ tideline.set_id(tideline.canonical_set('tags')) }} as tags_id from products{% endraw %}
      ```
    arguments:
      - {name: canonical_set, type: string, description: A result of `canonical_set`.}

  - name: set_members
    description: |
      A child table, with one row per member of each distinct list: `<set_column>_id`, `position`
      and the member.

      ```sql
      {% raw %}{{ tideline.set_members(ref('products'), 'tags', member='tag') }}{% endraw %}
      ```
    arguments:
      - {name: records, type: relation, description: The parent rows.}
      - {name: set_column, type: string, description: Their column that holds a `canonical_set`.}
      - {name: member, type: string, description: The name for the member's column.}
      - name: member_type
        type: any
        description: "`text` by default; `integer`, `number`, `boolean`, or a dict for objects."

  - name: warn
    description: |
      For a hook: prints the first 50 rows of a query as warnings, under `--quiet` too.
      `--warn-error` makes them an error.

      ```sql
      {% raw %}{{ tideline.warn("select sku || ' has no price' as message from " ~ this ~ " where price is null") }}{% endraw %}
      ```
    arguments:
      - {name: sql, type: string, description: A query with a text column `message`.}

  - name: withdraw
    description: |
      Run with `dbt run-operation`. Marks files as withdrawn, so that the next build removes what
      was staged from them, until they come again with other content.

      ```sh
      dbt run-operation withdraw --args '{source: ip_feed, day: 2024-06-04}'
      ```
    arguments:
      - {name: source, type: string, description: "The source's folder, such as `ip_feed`."}
      - {name: day, type: "optional[string]", description: Every file of this day.}
      - {name: file, type: "optional[string]", description: "One file, below the source's folder."}
      - {name: undo, type: bool, description: Take a withdrawal back.}

  - name: dump_days
    description: |
      A whole model: one row for each accepted day of a dump. Its `version` names the two days that
      are compared, and is null once the records of either are no longer kept.

      ```sql
      {% raw %}{{ tideline.dump_days(ref('catalogue')) }}{% endraw %}
      ```
    arguments:
      - {name: dump, type: relation, description: "A `newest_dump` model."}

  - name: dump_history
    description: |
      A whole model: each record of each kept day, as it was.

      ```sql
      {% raw %}{{ tideline.dump_history(ref('catalogue')) }}{% endraw %}
      ```
    arguments:
      - {name: dump, type: relation, description: "A `newest_dump` model."}

  - name: dump_change_log
    description: |
      A whole model, and the one that compares two days: one row for each day and key that changed.
      It is built a day at a time, and a day keeps its rows when its records are dropped.

      ```sql
      {% raw %}{{ tideline.dump_change_log(ref('catalogue__days')) }}{% endraw %}
      ```
    arguments:
      - {name: days, type: relation, description: "A `dump_days` model."}

  - name: dump_change_counts
    description: |
      A whole model: how many records changed on each day, for each combination of fields. It is
      kept for good.

      ```sql
      {% raw %}{{ tideline.dump_change_counts(ref('catalogue__days'), ref('int_catalogue__changes')) }}{% endraw %}
      ```
    arguments:
      - {name: days, type: relation, description: "A `dump_days` model."}
      - {name: change_log, type: relation, description: "A `dump_change_log` model."}

  - name: dump_changes
    description: |
      A whole model: one row for each day and changed record, with `change` and the `changed_fields`
      that are not ignored, for `keep_changes` days.

      ```sql
      {% raw %}{{ tideline.dump_changes(ref('catalogue__days'), ref('int_catalogue__changes')) }}{% endraw %}
      ```
    arguments:
      - {name: days, type: relation, description: "A `dump_days` model."}
      - {name: change_log, type: relation, description: "A `dump_change_log` model."}

  - name: dump_snapshots
    description: |
      A whole model: one row for each day, with its counts of inserted, updated, removed and
      unchanged records.

      ```sql
      {% raw %}{{ tideline.dump_snapshots(ref('catalogue__days'), ref('int_catalogue__change_counts')) }}{% endraw %}
      ```
    arguments:
      - {name: days, type: relation, description: "A `dump_days` model."}
      - {name: change_counts, type: relation, description: "A `dump_change_counts` model."}

  - name: dump_field_changes
    description: |
      A whole model: one row for each day and field, with how often that field changed.

      ```sql
      {% raw %}{{ tideline.dump_field_changes(ref('catalogue__days'), ref('int_catalogue__change_counts')) }}{% endraw %}
      ```
    arguments:
      - {name: days, type: relation, description: "A `dump_days` model."}
      - {name: change_counts, type: relation, description: "A `dump_change_counts` model."}

  - name: dump_changed_values
    description: |
      A whole model: one row for each day, record and changed field, with its old and new value
      while both days are kept.

      ```sql
      {% raw %}{{ tideline.dump_changed_values(
          ref('catalogue__changes'), ref('catalogue__history'), ref('catalogue__snapshots')
      ) }}{% endraw %}
      ```
    arguments:
      - {name: changes, type: relation, description: "A `dump_changes` model."}
      - {name: history, type: relation, description: "A `dump_history` model."}
      - {name: snapshots, type: relation, description: "A `dump_snapshots` model."}

  - name: dump_versions
    description: |
      A whole model: every version that each record has had, for good. `valid_from` is the first day
      that had it, and `valid_to` the first that did not, or null. A change in an ignored field
      makes no new version.

      ```sql
      {% raw %}{{ tideline.dump_versions(ref('catalogue')) }}{% endraw %}
      ```
    arguments:
      - {name: records, type: relation, description: "A `newest_dump` model."}

  - name: erase_history
    description: |
      Run with `dbt run-operation`. Says what the warehouse holds of a dump and, once confirmed,
      erases it: its days, changes and versions. The next build reads the files that are still
      there.

      ```sh
      dbt run-operation erase_history --args '{dump: catalogue}'
      ```
    arguments:
      - {name: dump, type: string, description: "The name of a `newest_dump` model."}
      - {name: confirm, type: bool, description: Erase it.}
