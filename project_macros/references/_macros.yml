macros:
  - name: page_summary_fields
    description: The scraper's fields and their kinds. Reader and `page_summary` follow from it.

  - name: page_summary_value
    description: A cell's text as a value of its kind. Refuses one that would be misread.
    arguments:
      - {name: cell, type: string, description: "A column, which is named as the field is."}
      - {name: kind, type: string, description: Its kind in `page_summary_fields`.}
      - {name: page, type: string, description: A SQL expression that names the file and the page.}
      - name: is_plain
        type: string
        description: A condition under which a count is known to be bare digits.

  - name: are_digits
    description: A condition that some texts hold nothing but digits.
    arguments:
      - {name: cells, type: "list[string]", description: SQL expressions.}

  - name: spelled_count
    description: A count as a spreadsheet writes it, or null if it is unclear.
    arguments:
      - {name: cell, type: string, description: A SQL expression.}

  - name: wiki_in_name
    description: The wiki in a name like `enwiki-20240501-page-summary.ndjson`, or null.
    arguments:
      - {name: path, type: string, description: A SQL expression.}

  - name: read_page_summaries
    description: >
      A query with `source_file`, every field as text and `unknown_fields`, over JSON and delimited
      files.
    arguments:
      - name: files
        type: list[dict[string, any]]
        description: Rows of a files model, as `files_to_stage` gives them.

  - name: has_room_for_other_keys
    description: A cheap condition that is true if a JSON object has a key beyond the known ones.
    arguments:
      - {name: record, type: string, description: A SQL expression.}
      - {name: cells, type: string, description: "A struct of its known fields, as text."}
      - {name: names, type: "list[string]", description: The known keys.}

  - name: page_traits
    description: What a page can have, and the count that says whether it does.

  - name: reference_totals
    description: The body of the two totals marts.
    arguments:
      - {name: sums, type: relation, description: "`int_references__wiki_sums`."}
      - {name: by_wiki, type: bool, description: Whether each wiki has its own rows.}
