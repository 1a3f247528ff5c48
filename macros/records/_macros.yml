macros:
  - name: record_hash
    description: >
      A 63-bit hash of a row's values. Moving a value to another column changes it, and null
      differs from empty text.
    arguments:
      - {name: values, type: "list[string]", description: "SQL expressions; give a list by its set id."}

  - name: canonical_set
    description: >
      A list as JSON text that depends on its meaning alone: sorted at every depth, with no repeats
      and no nulls. An empty list gives null.
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - &member_type
        name: member_type
        type: any
        description: "`text` by default; `integer`, `number`, `boolean`, or a dict for objects."

  - name: canonical_value
    description: A value with its lists sorted and free of repeats, and `-0.0` as `0.0`.
    arguments:
      - {name: value, type: string, description: A SQL expression.}
      - {name: type, type: any, description: "A type's name, `[type]` for a list, a dict for an object."}
      - {name: depth, type: integer, description: Used in recursion.}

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
      - *member_type

  - name: diff_records
    description: >
      One row per key that was inserted, updated or removed between two snapshots, with the names
      of the fields that changed.
    arguments:
      - {name: old, type: relation, description: The earlier snapshot.}
      - {name: new, type: relation, description: The later snapshot.}
      - {name: key, type: string, description: A column that is unique in each.}
      - {name: hash, type: string, description: A column that differs whenever a field does.}
      - {name: fields, type: "dict[string, string]", description: Each field's name and its column.}

  - name: sorted_set
    description: A list's distinct members, in the same order on every engine.
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: member_type, type: any, description: A declared type.}
