models:
  - name: page_summary
    description: >
      One row per snapshot, wiki and page, at its newest revision. A null is a value that the
      scraper did not give, not a zero. This is the only mart with nested columns.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments:
            columns: [snapshot, wiki_db, page_id]
            partitions: [snapshot, wiki_db]
          config:
            meta: {partition_by: wiki_snapshot, versions: int_references__repeated_pages}
    columns:
      - {name: snapshot, data_type: date, description: The date of the dump that was scraped.}
      - name: wiki_db
        data_type: string
        description: The wiki's database name, such as `enwiki`.
      - name: page_id
        data_type: bigint
        description: The page's id in its wiki. Every row must have one.
      - name: page_namespace
        data_type: string
        description: The page's namespace, as text. Articles are in `0`.
      - {name: page_title, data_type: string, description: The page's title.}
      - {name: revision_id, data_type: bigint, description: The revision that was scraped.}
      - name: revision_timestamp
        data_type: timestamp
        description: When that revision was saved, in UTC.
      - {name: html_length, data_type: bigint, description: Length of the rendered HTML.}
      - {name: wikitext_length, data_type: bigint, description: Length of the wikitext.}
      - name: automatic_ref_names_count
        data_type: bigint
        description: Distinct names such as `:0` that the visual editor made up.
      - name: automatic_ref_name_usages_count
        data_type: bigint
        description: References that carry such a name.
      - name: identical_ref_count
        data_type: bigint
        description: References whose text equals another's on the page.
      - name: list_defined_ref_count
        data_type: bigint
        description: References defined inside the reference list.
      - name: nested_ref_count
        data_type: bigint
        description: References inside another reference.
      - name: ref_by_top_ref_transclusion_count
        data_type: bigint
        description: References made by a template whose top-level output is the reference.
      - name: ref_by_transclusion_count
        data_type: bigint
        description: References made by a template.
      - {name: ref_count, data_type: bigint, description: References on the page.}
      - {name: reflist_count, data_type: bigint, description: Reference lists on the page.}
      - name: refs_with_solely_transclusion_count
        data_type: bigint
        description: References that hold a template and nothing else.
      - name: refs_with_transclusions_count
        data_type: bigint
        description: References that hold at least one template.
      - {name: ref_with_name_count, data_type: bigint, description: References that have a name.}
      - name: similar_ref_count
        data_type: bigint
        description: References whose text nearly equals another's on the page.
      - name: subref_count
        data_type: bigint
        description: Sub-references, which add details to a main reference.
      - {name: transclusion_count, data_type: bigint, description: Uses of templates on the page.}
      - {name: unique_name_count, data_type: bigint, description: Distinct reference names.}
      - name: potential_ref_transclusions
        data_type: map(string, bigint)
        description: Map from a template to the references that it may have made.
      - name: potential_transclusions_with_top_level_refs
        data_type: map(string, bigint)
        description: The same, for references at the top level of the template's output.
      - name: ref_error_counts_by_type
        data_type: map(string, bigint)
        description: Map from a Cite error's message key to its count.
      - name: transclusions_inside_refs
        data_type: map(string, bigint)
        description: Map from a template to its uses inside references.
      - name: ref_reuse_counts
        data_type: bigint[]
        description: List with a count for each reference that is reused.
      - name: main_ref_count
        data_type: bigint
        description: References that are no sub-reference.
      - name: reflist_item_count
        data_type: bigint
        description: Items in the reference lists.
      - name: ref_reuse_count
        data_type: bigint
        description: Uses of a reference after its first.
      - name: reflist_subref_item_count
        data_type: bigint
        description: Sub-references in the reference lists.
      - name: subref_reuse_count
        data_type: bigint
        description: Uses of a sub-reference after its first.
      - name: subrefs_with_errors_count
        data_type: bigint
        description: Sub-references with a Cite error.
      - name: ratio_subrefs_to_main_refs
        data_type: double
        description: Sub-references for each main reference.
      - name: potential_subref_transclusions
        data_type: map(string, bigint)
        description: Map from a template to the sub-references that it may have made.
      - name: subref_error_counts_by_type
        data_type: map(string, bigint)
        description: Map from a Cite error's message key to its count in sub-references.
      - name: transclusions_inside_subrefs
        data_type: map(string, bigint)
        description: Map from a template to its uses inside sub-references.
