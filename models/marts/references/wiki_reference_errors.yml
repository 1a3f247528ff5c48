models:
  - name: wiki_reference_errors
    description: >
      One row per snapshot, wiki and type of Cite error that occurs in it or in the wiki's previous
      snapshot.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot, wiki_db, error_type]}
    columns:
      - {name: snapshot, data_type: date, description: The date of the dump that was scraped.}
      - name: wiki_db
        data_type: string
        description: The wiki's database name, such as `enwiki`.
      - name: error_type
        data_type: string
        description: The kind of Cite error, as its message key, such as `cite_error_ref_no_input`.
      - {name: page_count, data_type: bigint, description: Pages with the error.}
      - {name: error_count, data_type: bigint, description: Errors of that type.}
      - name: error_count_change
        data_type: bigint
        description: >
          The change in errors of that type since the wiki's previous snapshot, if that is known.

unit_tests:
  - name: an_error_that_was_fixed_shows_as_zero
    model: wiki_reference_errors
    given:
      - input: ref('int_references__name_sums')
        rows:
          - {snapshot: 2024-04-01, wiki_db: enwiki, kind: error, entry_name: no_text, total: 7}
      - input: ref('wiki_reference_totals')
        format: csv
        rows: |
          snapshot,wiki_db,previous_snapshot,error_count,error_count_change
          2024-04-01,enwiki,,7,
          2024-05-01,enwiki,2024-04-01,0,-7
    expect:
      rows:
        - {snapshot: 2024-04-01, error_count: 7, error_count_change: null}
        - {snapshot: 2024-05-01, error_count: 0, error_count_change: -7}
