macros:
  - name: distinct_pages
    description: A subquery with each page of a snapshot and wiki once.

  - name: page_summary_fields
    description: The scraper's fields and their kinds. Reader and `page_summary` follow from it.

  - name: page_summary_snapshot
    description: A row's snapshot, from its field, a `snapshot=` folder or a date in the path.

  - name: page_summary_wiki
    description: A row's wiki, from its field, a `wiki_db=` folder or the file's name.

  - name: page_summary_value
    description: A field of `cells` in its own type. Fails on a value that would be misread.
    arguments:
      - {name: name, type: string, description: The field.}
      - {name: kind, type: string, description: Its kind in `page_summary_fields`.}

  - name: has_plain_counts
    description: A condition that all of a row's counts are bare digits.

  - name: spelled_count
    description: A count as a spreadsheet writes it, or null if it is unclear.
    arguments:
      - {name: cell, type: string, description: A SQL expression.}

  - name: refuse_page
    description: An expression that fails, naming the file and the page.
    arguments:
      - {name: problem, type: string, description: A SQL expression that says what is wrong.}

  - name: read_page_summaries
    description: >
      A query with `source_file`, every field as text and `unknown_fields`, over JSON and delimited
      files.
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.

  - name: has_room_for_other_keys
    description: A cheap condition that is true if `record` has a key beyond those in `cells`.
    arguments:
      - {name: names, type: "list[string]", description: The known keys.}

  - name: page_traits
    description: What a page can have, and the count that says whether it does.

  - name: reference_totals
    description: The body of the two totals marts.
    arguments:
      - {name: sums, type: relation, description: "`int_references__wiki_sums`."}
      - {name: by_wiki, type: bool, description: Whether each wiki has its own rows.}

  - name: wiki_snapshot
    description: The partition key of a row with `snapshot` and `wiki_db`.

  - name: in_wiki_snapshots
    description: A condition that a row is in one of the partitions.
    arguments:
      - {name: keys, type: "list[string]", description: Values of `wiki_snapshot`.}
