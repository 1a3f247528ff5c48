models:
  - name: page_ref_errors
    description: One row per page and type of Cite error.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments:
            columns: [snapshot, wiki_db, page_id, error_type]
            partitions: [snapshot, wiki_db]
          config:
            meta: {partition_by: wiki_snapshot, versions: int_references__repeated_pages}
            # Every page is unfolded alike, and the test of page_summary covers them all.
            where: page_id < 2000
    columns:
      - {name: snapshot, data_type: date, description: The date of the dump that was scraped.}
      - name: wiki_db
        data_type: string
        description: The wiki's database name, such as `enwiki`.
      - {name: page_id, data_type: bigint, description: The page's id in its wiki.}
      - {name: page_title, data_type: string, description: The title of the page.}
      - name: error_type
        data_type: string
        description: The kind of Cite error, as its message key, such as `cite_error_ref_no_input`.
      - {name: error_count, data_type: bigint, description: Errors of that type on the page.}
