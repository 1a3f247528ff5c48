macros:
  - name: read_pageviews
    description: >
      The rows of pageview files in any format, with folder values filled in. A number that is not
      whole reads as `not_a_number`.
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of the files model, as `files_to_stage` gives them.
      - name: numbered_files
        type: string
        description: A relation with each file's `file_number` and the values in its folders' names.

  - name: not_a_number
    description: The integer that marks an unreadable number, until the model can name its row.

  - name: whole_number
    description: Text or a number as an integer, null for null, or else `not_a_number`.
    arguments:
      - &value {name: value, type: string, description: A SQL expression.}

  - name: integers
    description: In a select list, gives a row for each integer of a range.
    arguments:
      - {name: first, type: any, description: The lowest.}
      - {name: last, type: any, description: The highest.}

  - name: past_days
    description: A window's order and frame, over the days before the row's.
    arguments:
      - {name: day_number, type: string, description: The row's day as a number.}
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

  - name: deviation_of
    description: An aggregate or window function for a standard deviation that outliers do not move.
    arguments:
      - {name: error, type: string, description: A value less its expectation.}

  - name: shortfall_score
    description: How far a count lies below its expectation, in standard deviations.
    arguments:
      - {name: seen, type: string, description: The count.}
      - {name: expected, type: string, description: Its expectation.}
      - {name: deviation, type: string, description: "Its usual noise, as a fraction; null for none."}

  - name: world_level
    description: >
      The part of their usual views that most countries had in a period. It is 1 unless they fell
      together, and 0 when so little is left that the period counts as missing.
    arguments:
      - {name: seen, type: string, description: A country's views.}
      - {name: usual, type: string, description: Its usual views.}
      - {name: period, type: string, description: The columns that name the period.}

  - name: outage_constants
    description: Every fixed number of the outage rules, by name. Its source gives the reasons.

  - name: typed_pageviews
    description: The pageview columns of one of `typed_groups`.
    arguments:
      - {name: group, type: "dict[string, any]", description: One of `typed_groups`.}
      - {name: columns, type: "list[string]", description: The columns.}
      - {name: defaults, type: "dict[string, string]", description: The text of a column that is missing.}

  - name: first_few
    description: An aggregate that lists a group's first three texts, and says how many more it has.
    arguments:
      - {name: text, type: string, description: A SQL expression.}
      - {name: separator, type: string, description: What stands between two texts.}
      - {name: rank, type: string, description: A column that numbers the group's rows from 1.}
