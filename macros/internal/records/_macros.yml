macros:
  - name: canonical_value
    description: A value with its lists sorted, its sets free of repeats, and `-0.0` as `0.0`.
    docs: {show: false}
    arguments:
      - {name: value, type: string, description: A SQL expression.}
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: all_sets, type: bool, description: Whether every list in it is a set.}
      - {name: is_given, type: bool, description: Whether it is as the JSON reader gives it.}
      - {name: depth, type: integer, description: Used in recursion.}

  - name: canonical_list
    description: A list as JSON text that depends on its meaning alone; null if it is empty.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: all_sets, type: bool, description: Whether every list in it is a set.}
      - {name: is_given, type: bool, description: Whether it is as the JSON reader gives it.}

  - name: sorted_list
    description: A list's members, in the same order on every engine.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: member_type, type: any, description: A declared type.}
      - {name: is_set, type: bool, description: Whether repeats are dropped.}

  - name: scalar_types
    description: Each type that a single value may be declared as, and how it is written in JSON.
    docs: {show: false}

  - name: scalar_type
    description: The entry of `scalar_types` for a type, such as `decimal(10,2)`.
    docs: {show: false}
    arguments:
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.

  - name: typed_value
    description: A value from the JSON reader in its declared type; null if it does not fit.
    docs: {show: false}
    arguments:
      - {name: given, type: string, description: A SQL expression.}
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.

  - name: is_altered
    description: Whether `typed_value` would lose or round a value.
    docs: {show: false}
    arguments:
      - {name: given, type: string, description: A SQL expression.}
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.

  - name: significant_digits
    description: A number's digits, without its sign, point, exponent and outer zeros.
    docs: {show: false}
    arguments:
      - {name: number, type: string, description: "A SQL expression, as text."}
