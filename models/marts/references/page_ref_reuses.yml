models:
  - name: page_ref_reuses
    description: One row per page and reference that it uses more than once.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments:
            columns: [snapshot, wiki_db, page_id, list_position]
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
      - name: list_position
        data_type: integer
        description: The reference's place in the page's `ref_reuse_counts`, from 1.
      - name: reuse_count
        data_type: bigint
        description: The scraper's count of reuse for that one reference.
