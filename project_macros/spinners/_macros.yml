macros:
  - name: histogram_buckets
    description: >
      A histogram's `values` as JSON text: null if there is no histogram, and empty if it is not
      JSON or has no `values`. It never fails.
    arguments:
      - name: histogram
        type: string
        description: A SQL expression for the histogram as JSON text.

  - name: has_malformed_bucket
    description: A condition that some bucket's edge or count is not a whole number from 0 up.
    arguments:
      - {name: buckets, type: string, description: A result of `histogram_buckets`.}

  - name: highest_used_edge
    description: The highest edge with a positive count, or null. Malformed buckets are left out.
    arguments:
      - {name: buckets, type: string, description: A result of `histogram_buckets`.}

  - name: used_bucket_pattern
    description: A regular expression for a bucket with a positive count.

  - name: is_selected_ping
    description: A condition that a ping matches the vars `spinner_channel` and `spinner_system`.
    arguments:
      - {name: channel, type: string, description: A SQL expression.}
      - {name: os_name, type: string, description: A SQL expression.}

  - name: is_named_by
    description: >
      A condition that a column holds one of the names in a var, unless the var says `all`.
    arguments:
      - {name: setting, type: string, description: The var's name.}
      - {name: column, type: string, description: A SQL expression.}
      - name: usual_name
        type: any
        description: A macro that gives one name for all its spellings.

  - name: chosen_names
    description: The names in a var that holds one or a list of them; `all` if it is empty.
    arguments:
      - {name: setting, type: string, description: The var's name.}

  - name: client_uuid
    description: A client id as a UUID, or null if it is blank.
    arguments:
      - {name: client_id, type: string, description: A SQL expression.}

  - name: build_day
    description: The date in a build id's first eight digits, or null.
    arguments:
      - {name: build_id, type: string, description: A SQL expression.}

  - name: channel_name
    description: One name for a channel's spellings.
    arguments:
      - {name: channel, type: string, description: A SQL expression.}

  - name: system_name
    description: One name for a system's spellings in the two shapes.
    arguments:
      - {name: os_name, type: string, description: A SQL expression.}

  - name: is_from_the_future
    description: A condition that a ping is dated before its own build.
    arguments:
      - {name: build_day, type: string, description: A SQL expression.}
      - {name: ping_day, type: string, description: A SQL expression.}

  - name: ping_paths
    description: For each field that is read from a ping, its paths in the two shapes.

  - name: read_pings
    description: >
      A query with `source_file` and each of `ping_paths` as text, over JSON and Parquet files.
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.

  - name: read_typed_pings
    description: The part of `read_pings` for a group of Parquet files or table partitions.
    arguments:
      - {name: files, type: "list[dict[string, any]]", description: Rows of a files model.}

  - name: ping_text
    description: A path's value as text, whether it lies in structs, a map or JSON text.
    arguments:
      - {name: ping, type: string, description: The row's alias.}
      - {name: path, type: string, description: Keys with dots between them.}
      - name: columns
        type: list[dict[string, string]]
        description: Each leaf's `path` and `type`.

  - name: rise_in_standard_errors
    description: How far a share lies above its baseline, on the scale of a z-score.
    arguments:
      - {name: hits, type: string, description: The share's numerator.}
      - {name: total, type: string, description: Its denominator.}
      - {name: baseline_hits, type: string, description: The baseline's numerator.}
      - {name: baseline_total, type: string, description: Its denominator.}

  - name: spinner_bands
    description: The bands, each with its `low` edge, SQL `condition`, `column` and `label`.

  - name: spinner_window_days
    description: The var of that name, checked.
