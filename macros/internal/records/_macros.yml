macros:
  - name: canonical_value
    description: A value with its lists sorted and free of repeats, and `-0.0` as `0.0`.
    docs: {show: false}
    arguments:
      - {name: value, type: string, description: A SQL expression.}
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: depth, type: integer, description: Used in recursion.}

  - name: sorted_set
    description: A list's distinct members, in the same order on every engine.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: member_type, type: any, description: A declared type.}
