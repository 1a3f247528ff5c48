macros:
  - name: md5_integer
    description: >
      The first eight bytes of an md5, little-endian, without the lowest bit. DuckDB's own `hash()`
      may change between versions, which would rewrite every delivered row.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}

  - name: json_of
    description: A list or struct as compact JSON text, with its null fields.
    docs: {show: false}
    arguments:
      - {name: value, type: string, description: A SQL expression.}

  - name: json_value
    description: JSON text as the engine's JSON functions take it.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}

  - name: typed_json
    description: JSON text as a value of a declared type.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: form, type: string, description: "`sql`, or `given` for the JSON reader."}

  - name: sql_type
    description: A declared type in the engine's own words.
    docs: {show: false}
    arguments:
      - name: type
        type: any
        description: A type's name, `[type]` for a list, a dict for an object.
      - {name: form, type: string, description: "`sql`, or `given` for the JSON reader."}

  - name: list_of
    description: A list of these values.
    docs: {show: false}
    arguments:
      - {name: values, type: "list[any]", description: The values.}

  - name: struct_of
    description: A struct of these names and values.
    docs: {show: false}
    arguments:
      - {name: fields, type: "dict[string, string]", description: Names and SQL expressions.}

  - name: for_each
    description: A list of `value`, with `name` standing for each member in turn.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: name, type: string, description: A name for each member.}
      - {name: value, type: string, description: A SQL expression.}

  - name: only_if
    description: The members of a list that meet a condition.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: name, type: string, description: A name for each member.}
      - {name: condition, type: string, description: A SQL expression.}

  - name: each_item
    description: In a select list, a row for each item of a list.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: position, type: string, description: "The name for its place, from 1."}
      - {name: value, type: string, description: The name for the item.}

  - name: local_query
    description: A query on the warehouse that gives the rows of a query in DuckDB's SQL.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: A query.}
      - name: name
        type: optional[string]
        description: A name, for rows that must outlast the run.

  - name: local_relation
    description: A relation in DuckDB's SQL that has the rows of one in the warehouse.
    docs: {show: false}
    arguments:
      - {name: relation, type: relation, description: A table or view.}

  - name: local_literal
    description: Quotes a value as text in DuckDB's SQL, whatever the warehouse is.
    docs: {show: false}
    arguments:
      - {name: value, type: any, description: The value to quote.}

  - name: spelled
    description: >
      Picks the warehouse's spelling of something. Every small difference between the engines goes
      through here, with both spellings side by side.
    docs: {show: false}
    arguments:
      - {name: duckdb, type: any, description: What DuckDB gets.}
      - {name: spark, type: any, description: What Spark gets.}

  - name: on_spark
    description: Whether the warehouse is Spark.
    docs: {show: false}

  - name: being_built
    description: "Where a hook finds the rows that its model has just made: on Spark, in a draft."
    docs: {show: false}

  - name: replace_table
    description: Creates a table from a query, which may read the table that it replaces.
    docs: {show: false}
    arguments:
      - {name: relation, type: relation, description: The table.}
      - {name: sql, type: string, description: A query.}
      - name: partition_by
        type: optional[string]
        description: The column by which Spark splits its files.

  - name: text_literal
    description: Quotes any value as SQL text.
    docs: {show: false}
    arguments:
      - {name: value, type: any, description: The value to quote.}

  - name: text_literals
    description: Quotes values as SQL texts, with commas between them.
    docs: {show: false}
    arguments:
      - {name: values, type: "list[any]", description: The values.}

  - name: matches_whole
    description: Whether a pattern covers a whole text. A repeated group must not need backtracking.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - name: pattern
        type: string
        description: A regular expression that RE2 and Java read alike.

  - name: joined
    description: "An aggregate: texts joined in order."
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - {name: separator, type: string, description: Plain text with no quote.}
      - {name: order_by, type: string, description: What to sort by.}

  - name: fail
    description: An expression that fails its query with a message.
    docs: {show: false}
    arguments:
      - {name: message, type: string, description: A SQL expression.}

  - name: parsed_time
    description: Text as a timestamp, or null.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - {name: format, type: string, description: As for strptime.}

  - name: double_bits
    description: A double's IEEE 754 bits as a signed integer.
    docs: {show: false}
    arguments:
      - {name: number, type: string, description: A SQL expression.}

  - name: line_hash
    description: A hash that finds a line again within one engine.
    docs: {show: false}
    arguments:
      - {name: line, type: string, description: A SQL expression.}

  - name: split_text
    description: Splits a text at one character.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - {name: separator, type: string, description: Plain text with no quote.}

  - name: join_list
    description: Joins a list's members into a text.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}
      - {name: separator, type: string, description: Plain text with no quote.}

  - name: unnested
    description: In a select list, gives a row for each member of a list.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}

  - name: matches
    description: Whether a pattern occurs in a text.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - name: pattern
        type: string
        description: A regular expression that RE2 and Java read alike.

  - name: without
    description: A text without any of a pattern's matches.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - name: pattern
        type: string
        description: A regular expression that RE2 and Java read alike.

  - name: quick_hash
    description: A 64-bit hash for grouping within one query. It is never stored.
    docs: {show: false}
    arguments:
      - {name: values, type: "list[string]", description: SQL expressions.}

  - name: json_array_of
    description: Several values as the text of one JSON array.
    docs: {show: false}
    arguments:
      - {name: values, type: "list[string]", description: SQL expressions.}

  - name: run_statement
    description: Runs a statement in the model's transaction, and begins one if none is open.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: A query.}

  - name: quoted_name
    description: A name as an identifier, whatever characters it has.
    docs: {show: false}
    arguments:
      - {name: name, type: string, description: The name.}

  - name: relation_of
    description: >
      A model's table or view, which has its rows under `--empty` too.
    docs: {show: false}
    arguments:
      - {name: node, type: "dict[string, any]", description: "An entry of `graph.nodes`."}

  - name: check_contract
    description: >
      Fails if a query's columns are not those of the model's contract. Not on Spark.
    docs: {show: false}
    arguments:
      - {name: sql, type: string, description: The query.}

  - name: not_materialized
    description: >
      Has DuckDB scan a step again for each use, so that a join can skip most of it.
    docs: {show: false}

  - name: field_names
    description: >
      The names of a JSON object's fields, with any repeats.
    docs: {show: false}
    arguments:
      - {name: text, type: string, description: A SQL expression.}

  - name: has_repeats
    description: >
      Whether a list has a member twice.
    docs: {show: false}
    arguments:
      - {name: list, type: string, description: A SQL expression.}
