macros:
  - name: compare_days
    description: Compares each accepted day with the one before, where that has not been done.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: days, type: "list[any]", description: The rows of `wanted_days`.}

  - name: pending_days
    description: The accepted days that lack their changes, or their list although they are recent.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: compare_day
    description: Logs and counts the changes between a day and the one before.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: day, type: "dict[string, any]", description: A row about the day.}

  - name: wanted_days
    description: >
      One row per day that has files, or had them: its parts, a checksum of its content, and whether
      it must be read. Refuses a file that is undated, from the future or partial.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: files, type: string, description: The files model.}

  - name: listed_readings
    description: The readings whose lists are still kept.
    docs: {show: false}

  - name: accepted_days
    description: Each day's last accepted reading, beside that of the day before.
    docs: {show: false}

  - name: counted_days
    description: The rows of a dump's table `snapshots`.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: declared_dump
    description: >
      Checks the arguments of `newest_dump`, and gives the declaration that the engine works from.
      Its `layout` is what decides the stored columns and hashes; its `recipe` changes whenever a
      line would be parsed differently.
    docs: {show: false}
    arguments:
      - {name: key, type: any, description: The key.}
      - {name: fields, type: any, description: The declared fields.}
      - {name: columns, type: "dict[string, any]", description: As for `newest_dump`.}
      - name: options
        type: dict[string, any]
        description: The other arguments of `newest_dump`.

  - name: declared_fields
    description: >
      The entries of `fields` as a flat list, each with its column and its paths in a record.
    docs: {show: false}
    arguments:
      - {name: fields, type: any, description: The declared fields.}
      - {name: parents, type: "list[string]", description: Used in recursion.}

  - name: declared_columns
    description: The entries of `columns`, in the form that `declared_fields` gives.
    docs: {show: false}
    arguments:
      - {name: columns, type: "dict[string, any]", description: As for `newest_dump`.}

  - name: field_path
    description: A dotted name as a list of keys. A backslash makes a dot part of a key.
    docs: {show: false}
    arguments:
      - {name: name, type: string, description: The field's dotted name.}

  - name: line_type_of
    description: The fields as one tree, and the titles under which a table may have each node.
    docs: {show: false}
    arguments:
      - {name: fields, type: any, description: The declared fields.}

  - name: check_type
    description: Refuses a type that is none.
    docs: {show: false}
    arguments:
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: name, type: string, description: The field's dotted name.}

  - name: checked_limits
    description: The options of `newest_dump`, with the retention and the limits checked.
    docs: {show: false}
    arguments:
      - name: options
        type: dict[string, any]
        description: The other arguments of `newest_dump`.

  - name: own_name
    description: >
      The name for one of tideline's columns, which gains `tideline_` if a field has taken it.
    docs: {show: false}
    arguments:
      - {name: name, type: string, description: The name.}
      - {name: taken, type: "list[string]", description: The fields' columns.}

  - name: refuse_declaration
    description: Stops dbt with a message about the declaration.
    docs: {show: false}
    arguments:
      - {name: problem, type: string, description: "What is wrong, with no full stop."}

  - name: with_hashes
    description: >
      Records with their set ids, their `content_hash`, and a `partial_hash` without the ignored
      fields.
    docs: {show: false}
    arguments:
      - {name: records, type: string, description: A table or a query.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: hash_of_fields
    description: 63 bits of an md5 over the meaning of a record's fields outside the key.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: ignoring, type: boolean, description: Whether to leave the ignored fields out.}

  - name: judge_days
    description: Forgets the readings that are outdated, and accepts or holds back the new ones.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: days, type: "list[any]", description: The rows of `wanted_days`.}

  - name: live_readings
    description: The readings that still count.
    docs: {show: false}
    arguments:
      - {name: days, type: "list[any]", description: The rows of `wanted_days`.}

  - name: dumps_behind
    description: The `newest_dump` models that a node is built from, by id.
    docs: {show: false}
    arguments:
      - {name: node, type: "dict[string, any]", description: A node of dbt's graph.}

  - name: dump_behind
    description: The one `newest_dump` model that a node is built from.
    docs: {show: false}
    arguments:
      - {name: node, type: "dict[string, any]", description: A node of dbt's graph.}

  - name: relation_of
    description: A node's relation, whole even under `--empty`.
    docs: {show: false}
    arguments:
      - {name: node, type: "dict[string, any]", description: A node of dbt's graph.}

  - name: tables_delivered_from
    description: The names of the tables that are delivered from a dump.
    docs: {show: false}
    arguments:
      - {name: dump_id, type: string, description: The dump's unique id.}

  - name: list_of_ids
    description: Record ids as a list.
    docs: {show: false}
    arguments:
      - {name: ids, type: string, description: A relation with `record_id`.}

  - name: is_listed
    description: The condition that joins records to a relation named `list`.
    docs: {show: false}
    arguments:
      - {name: record_id, type: string, description: A SQL expression.}

  - name: list_of_reading
    description: The list of the records that one reading found; empty for none.
    docs: {show: false}
    arguments:
      - {name: reading_id, type: integer, description: The reading's id.}
      - {name: relation, type: relation, description: "The dump's model, if it is not the one being built."}

  - name: list_without
    description: The records of one list that another lacks, as a list.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A subquery.}
      - {name: other, type: string, description: A subquery.}

  - name: listed_records
    description: The stored records that a list names.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A subquery.}
      - {name: relation, type: relation, description: "The dump's model, if it is not the one being built."}

  - name: materialization_dump_default
    description: >
      Builds a `newest_dump` model: reads the new days, judges and compares them, and drops what has
      left the retention. The model is a view of the newest accepted day. docs/how-it-works.md lists
      the tables beside it.
    docs: {show: false}

  - name: adopt_older_format
    description: Moves the days of a warehouse in stored format 1 or 2 into the dump's tables.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: files, type: string, description: The files model.}

  - name: older_newest_day
    description: The parts of each day of a user's dump, by its files model.
    docs: {show: false}
    arguments:
      - {name: files, type: string, description: The files model.}

  - name: older_feed_days
    description: The parts of each day of the feed, by its old ledger.
    docs: {show: false}

  - name: older_feed_tables
    description: The feed's other relations in stored formats 1 and 2.
    docs: {show: false}

  - name: adopt_older_feed_changes
    description: Moves the feed's changes, and the counts of its pruned days.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: prune_dump
    description: Drops the lists and the changes that have left their retention.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: drop_unlisted_records
    description: Drops records that no list names, once they are half of what a reading stored.
    docs: {show: false}

  - name: read_day
    description: >
      Parses the new lines of a day's files, checks them, and stores the day as a reading.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: day, type: "dict[string, any]", description: A row about the day.}

  - name: seen_lines
    description: >
      The lines of the last reading with their records' ids, or none if they cannot be used.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: check_lines
    description: Refuses a day with a faulty line or an empty file. Gives its unknown fields.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: files, type: any, description: Rows of the files model.}
      - {name: readers, type: "list[any]", description: The `file_reader` of each file.}
      - {name: parsed, type: relation, description: A `new_records_table`.}
      - name: known
        type: optional[string]
        description: A subquery of the lines that were seen before.

  - name: refuse_first_fault
    description: Stops the model with the file, the line and the cause of the first fault.
    docs: {show: false}
    arguments:
      - {name: files, type: any, description: Rows of the files model.}
      - {name: readers, type: "list[any]", description: The `file_reader` of each file.}
      - {name: parsed, type: relation, description: A `new_records_table`.}
      - {name: shapes, type: string, description: A `shape_faults` query.}

  - name: withdraw_command
    description: The command that withdraws a day or a file, for a message.
    docs: {show: false}
    arguments:
      - {name: folder, type: string, description: The source's folder.}
      - {name: which, type: string, description: "The day or the file, as YAML."}

  - name: report_on_dump
    description: >
      Raises the dump's alerts, and fails the model if its newest day is not the one that it shows.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: days, type: "list[any]", description: The rows of `wanted_days`.}

  - name: held_back_message
    description: What to tell the operator about a day that was held back.
    docs: {show: false}
    arguments:
      - {name: folder, type: string, description: The source's folder.}
      - {name: reading, type: "dict[string, any]", description: Its date and problem.}
      - name: confirmation
        type: string
        description: The value of `TIDELINE_ALLOW_REMOVAL` that accepts it.

  - name: is_left_out
    description: Whether `leave_out` covers an unknown field.
    docs: {show: false}
    arguments:
      - {name: name, type: string, description: The field's dotted name.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: messages_by_subject
    description: A query of alerts, from a dict of subjects and messages.
    docs: {show: false}
    arguments:
      - {name: messages, type: "dict[string, string]", description: Each subject and its message.}

  - name: refresh_sets
    description: Fills the table `sets` with the newest day's distinct lists, unless it has them.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: new_records_table
    description: A scratch table of parsed records with their hashes, numbered by `rowid`.
    docs: {show: false}
    arguments:
      - {name: records, type: string, description: A table or a query.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: store_day
    description: >
      Appends a day's unseen records, its list and its reading. Refuses a key with two records.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: day, type: "dict[string, any]", description: A row about the day.}
      - {name: parsed, type: relation, description: A `new_records_table`.}
      - name: known
        type: optional[string]
        description: A subquery of the lines that were seen before.

  - name: twin_records
    description: >
      The parsed rows whose meaning is stored already or comes earlier in the day, with that
      record's id.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: parsed, type: relation, description: A `new_records_table`.}
      - {name: first_id, type: integer, description: The id of the first parsed row.}

  - name: day_sizes
    description: >
      For each group of a reading's records: how many there are, and how many have each field.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: reading_id, type: integer, description: The reading's id.}

  - name: refuse_repeated_key
    description: Stops the model with the first key that has two different records.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: day, type: "dict[string, any]", description: A row about the day.}
      - {name: reading_id, type: integer, description: The reading's id.}
      - {name: lines, type: string, description: A table or a subquery of lines.}

  - name: new_id
    description: An id for a reading or a comparison, above all earlier ones.
    docs: {show: false}

  - name: prepare_dump_tables
    description: Creates a dump's tables and views, or fits them to a changed declaration.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: stored_type
    description: The SQL type of a field's column.
    docs: {show: false}
    arguments:
      - {name: field, type: "dict[string, any]", description: A declared field.}

  - name: create_dump_tables
    description: Creates those of a dump's tables that are missing, empty.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: no_changes
    description: An empty change log.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: no_rows
    description: A query with these columns and no rows.
    docs: {show: false}
    arguments:
      - {name: types, type: "dict[string, string]", description: Each column and its SQL type.}

  - name: follow_declaration
    description: Rewrites the stored records with the declaration's columns and hashes.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: stored, type: "dict[string, any]", description: The layout that the tables have.}
      - {name: layout, type: "dict[string, any]", description: The layout that is declared.}

  - name: kept_value
    description: A stored value in its field's new type. Refuses one that the type would alter.
    docs: {show: false}
    arguments:
      - {name: value, type: string, description: A SQL expression.}
      - name: old_type
        type: optional[string]
        description: Its stored SQL type; none for a new column.
      - {name: field, type: "dict[string, any]", description: A declared field.}

  - name: create_dump_views
    description: Creates a dump's views `history`, `changes`, `changed_values` and `field_changes`.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: records_of_days
    description: The records of some days, under the fields' own names.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
      - {name: condition, type: string, description: "`is_kept` or `is_newest`."}

  - name: lists_of_days
    description: The lists of some days, with their dates.
    docs: {show: false}
    arguments:
      - {name: relation, type: relation, description: The `newest_dump` model.}
      - {name: condition, type: string, description: "`is_kept` or `is_newest`."}

  - name: public_columns
    description: A select list that gives `records` the fields' own names, the set ids and the hash.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: logged_changes
    description: The change log, without the changes of ignored fields.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: counted_fields
    description: A comma-separated list of changed fields, without the ignored ones.
    docs: {show: false}
    arguments:
      - {name: changed_fields, type: string, description: A SQL expression.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: changed_values
    description: One row per change and field, with the old and the new value as text.
    docs: {show: false}
    arguments:
      - {name: changes, type: relation, description: The dump's changes.}
      - {name: history, type: relation, description: The dump's history.}
      - {name: snapshots, type: relation, description: The dump's snapshots.}
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}

  - name: field_changes
    description: One row per day and field, with how often it changed.
    docs: {show: false}
    arguments:
      - {name: dump, type: "dict[string, any]", description: The result of `declared_dump`.}
