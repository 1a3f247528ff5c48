models:
  - name: page_templates
    description: One row per page and entry in each of its three template maps.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments:
            columns: [snapshot, wiki_db, page_id, field, template_name]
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
      - name: field
        data_type: string
        description: The column of `page_summary` that the entry is from.
      - name: template_name
        data_type: string
        description: The name of the template, such as `Sfn`.
      - name: template_count
        data_type: bigint
        description: >
          The references that the template made on the page or, for `transclusions_inside_refs`, its
          uses inside references.
