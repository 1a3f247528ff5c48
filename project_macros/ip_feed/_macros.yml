macros:
  - name: canonical_address
    description: >
      An address or network as canonical text (RFC 5952), or null if it is neither. A network loses
      its host bits, and an IPv4-mapped address is written with dots.
    arguments:
      - {name: address, type: string, description: A SQL expression.}

  - name: octets
    description: The numbers of a dotted address.
    arguments:
      - {name: address, type: string, description: A SQL expression.}

  - name: ipv6_groups
    description: An IPv6 address as eight integers, or null.
    arguments:
      - {name: address, type: string, description: A SQL expression.}

  - name: network_part
    description: An address's groups with the bits after the prefix length in `written` cleared.
    arguments:
      - {name: groups, type: string, description: A SQL expression for a list of integers.}
      - {name: group_count, type: integer, description: How many groups.}
      - {name: group_bits, type: integer, description: The bits in each.}

  - name: ipv6_text
    description: Eight integers as canonical text.
    arguments:
      - {name: groups, type: string, description: A SQL expression.}

  - name: check_ip_days
    description: >
      Hook. Fails on a dump with no date or a future one, and on a changed day with a deleted part.

  - name: check_ip_records
    description: Hook. Checks the days that were just staged, before they are committed.

  - name: check_ip_lines
    description: Fails on a file with no records, or with a faulty line, whose number it gives.
    arguments:
      - {name: records, type: relation, description: The day's staged rows.}
      - {name: files, type: "list[any]", description: "The day's files, in order."}

  - name: check_ip_shapes
    description: Fails on a value of the wrong type, and warns of unknown fields by name.
    arguments:
      - {name: records, type: relation, description: The day's staged rows.}
      - {name: files, type: "list[any]", description: "The day's files, in order."}

  - name: merge_repeated_addresses
    description: Keeps one of an address's repeated records, and fails if they differ.
    arguments:
      - {name: records, type: relation, description: The day's staged rows.}
      - {name: day, type: "dict[string, any]", description: The day's row of `stg_ip_feed__days`.}

  - name: drop_repeats
    description: Keeps one row of each repeated address.

  - name: spark_drop_repeats
    description: "`drop_repeats` on Spark."

  - name: refuse_ip_file
    description: Fails the model with a message about one file.
    arguments:
      - {name: file, type: any, description: The file.}
      - {name: cause, type: string, description: What is wrong with it.}

  - name: counted_fields
    description: Changed fields without the ignored ones.
    arguments:
      - name: changed_fields
        type: string
        description: A SQL expression for paths joined by commas.

  - name: deliver_ip_records
    description: >
      Hook of `serve_ip_records`. Delivers the newest snapshot with a table for each list.

  - name: diff_version
    description: Text that changes whenever a day or the day before it does.
    arguments:
      - {name: snapshot_date, type: string, description: A SQL expression for the day.}
      - {name: content, type: string, description: A SQL expression for its checksum.}

  - name: ignored_ip_fields
    description: >
      The paths that the var `ignored_fields` covers. A name that is no field is an error.

  - name: ip_feed_built_days
    description: The days and versions that a downstream model built in earlier runs.
    arguments:
      - {name: schema, type: string, description: Its configured schema.}
      - {name: model_name, type: string, description: Its name.}

  - name: ip_feed_fields
    description: >
      The feed's fields, declared once: each column's JSON path and type. The reader, the hash, the
      diff and the marts follow from it.

  - name: ip_feed_line_fields
    description: Those fields and the two that can hold the key.

  - name: compared_ip_columns
    description: Each field's path, with the column that stands for it. A list's is its set id.

  - name: ip_feed_lines
    description: The lines of the days to stage, each with its day, part and md5.
    arguments:
      - {name: days, type: "list[any]", description: Rows of `stg_ip_feed__days`.}

  - name: ip_parse_recipe
    description: A checksum of everything besides the line that decides a staged record.

  - name: ip_record_hash
    description: The hash of a record's meaning.
    arguments:
      - {name: ignoring, type: "list[string]", description: Paths whose values do not count.}

  - name: ip_snapshot
    description: The staged records of one day.
    arguments:
      - {name: snapshot_date, type: "optional[string]", description: The day; none gives no rows.}

  - name: newest_ip_snapshot
    description: The staged records of the newest day.

  - name: keep_snapshots
    description: The var `keep_snapshots`, checked.

  - name: kept_record_hash
    description: As `served_record_hash`, for the records of any kept day.

  - name: parsed_ip_lines
    description: Lines as rows of `stg_ip_feed__records`.
    arguments:
      - {name: lines, type: relation, description: Rows from `ip_feed_lines`.}

  - name: reusable_ip_day
    description: The newest day whose staged records this run leaves in place, or none.

  - name: served_record_hash
    description: >
      The hash under the present `ignored_fields`. It is stored, unless that var has changed since
      the newest day was staged.

  - name: stale_partitions
    description: Makes the calling model `incremental_partitions`, and gives its `stale_rows`.
    arguments:
      - {name: column, type: string, description: The partition column.}
      - {name: versions, type: string, description: The versions model's name.}
