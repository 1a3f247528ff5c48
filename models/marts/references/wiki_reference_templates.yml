models:
  - name: wiki_reference_templates
    description: >
      One row per snapshot, wiki and template that makes references, from
      `potential_ref_transclusions`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments:
            columns: [snapshot, wiki_db, template_name]
            partitions: [snapshot, wiki_db]
          config:
            meta: {partition_by: wiki_snapshot, versions: int_references__name_sums}
    columns:
      - {name: snapshot, data_type: date, description: The date of the dump that was scraped.}
      - name: wiki_db
        data_type: string
        description: The wiki's database name, such as `enwiki`.
      - name: template_name
        data_type: string
        description: The name of the template, such as `Sfn`.
      - {name: page_count, data_type: bigint, description: Pages on which it makes references.}
      - {name: ref_count, data_type: bigint, description: References that it makes.}
      - name: share_of_template_refs
        data_type: double
        description: >
          The template's share of the references that all the wiki's templates make, 0 to 1.
      - name: template_rank
        data_type: bigint
        description: The template's rank in its wiki; 1 for the one that makes the most references.
