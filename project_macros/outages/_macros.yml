macros:
  - name: read_pageviews
    description: >
      The rows of pageview files in any format, with folder values filled in. A number that is not
      whole reads as `not_a_number`. The caller defines the CTE `pageview_files`.
    arguments:
      - &files
        name: files
        type: list[dict[string, any]]
        description: Rows of the files model, as `files_to_stage` gives them.

  - name: pageview_files
    description: The files, numbered, with the values that their Hive folders hold.
    arguments: [*files]

  - name: folder_value
    description: The value of a `column=value` folder in `source_file`, or null.
    arguments:
      - {name: column, type: string, description: The column's name.}

  - name: not_a_number
    description: The integer that marks an unreadable number, until the model can name its row.

  - name: whole_number
    description: Text or a number as an integer, null for null, or else `not_a_number`.
    arguments:
      - &value {name: value, type: string, description: A SQL expression.}

  - name: first_unseen_load
    description: The earliest `load_number` that `stg_pageviews__file_hours` has yet to sum up.

  - name: compare_file_hours
    description: >
      Compares new file hours with earlier ones, city by city. Gives an earlier one's
      `fingerprint`, with an `overlap` of `replaced` when it is deleted and the new ones restate
      it, or `added` when they cover the same cities and both will count.
    arguments:
      - {name: fresh, type: string, description: A CTE of new file hours that are not copies.}
      - {name: earlier, type: string, description: "A CTE of counted file hours, with `is_gone`."}
      - {name: corrected, type: string, description: A CTE of what changed files held before.}
      - {name: city_hours, type: string, description: A CTE of the staged rows.}

  - name: counted_city_hours
    description: The staged rows of some days, without copies and replaced files.
    arguments:
      - name: days
        type: &days_type list[dict[string, any]]
        description: &days The days, as `stale_partitions` gives them.
      - {name: only_hourly, type: boolean, description: Whether to leave out rows with no hour.}

  - name: in_days
    description: A condition that holds on some days, written as literal ranges.
    arguments:
      - {name: partitions, type: *days_type, description: *days}
      - {name: days_before, type: integer, description: How many days before each count too.}
      - {name: column, type: string, description: The date column.}

  - name: integers
    description: In a select list, gives a row for each integer of a range.
    arguments:
      - {name: first, type: any, description: The lowest.}
      - {name: last, type: any, description: The highest.}

  - name: past_days
    description: A window's order and frame, over the days before the row's `day_number`.
    arguments:
      - {name: count, type: integer, description: How many days.}
      - name: wanted
        type: optional[string]
        description: A condition. Other rows get an empty frame, which saves their work.

  - name: shannon_entropy
    description: An aggregate, in bits. Null and zero weights are ignored.
    arguments:
      - {name: weight, type: string, description: A SQL expression.}

  - name: quantile
    description: An aggregate or window function that interpolates between values.
    arguments:
      - *value
      - {name: fraction, type: float, description: 0.5 for the median.}

  - name: shortfall_score
    description: How far a count lies below its expectation, in standard deviations.
    arguments:
      - {name: seen, type: string, description: The count.}
      - {name: expected, type: string, description: Its expectation.}
      - {name: deviation, type: string, description: "Its usual noise, as a fraction."}

  - name: world_level
    description: >
      The part of their usual views that most countries had in a period. It is 1 unless they fell
      together, and 0 when so little is left that the period counts as missing.
    arguments:
      - {name: usual, type: string, description: The column that `view_count` is compared with.}
      - {name: period, type: string, description: The columns that name the period.}

  - name: outage_thresholds
    description: The vars that the incremental signals depend on, so that a change rebuilds them.

  - name: announce
    description: >
      Wraps a singular test's query in a `call` block, and logs the `message` of each row that it
      finds.
    arguments:
      - {name: model, type: relation, description: The model that the query reads.}

  - name: typed_pageviews
    description: The pageview columns of one of `typed_groups`.
    arguments:
      - {name: group, type: "dict[string, any]", description: One of `typed_groups`.}
      - {name: columns, type: "list[string]", description: The columns.}
      - {name: defaults, type: "dict[string, string]", description: The text of a column that is missing.}
