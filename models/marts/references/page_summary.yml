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
      - {name: snapshot, data_type: date, description: '{{ doc("page__snapshot") }}'}
      - {name: wiki_db, data_type: string, description: '{{ doc("page__wiki_db") }}'}
      - {name: page_id, data_type: bigint, description: '{{ doc("page__page_id") }}'}
      - {name: page_namespace, data_type: string, description: '{{ doc("page__page_namespace") }}'}
      - {name: page_title, data_type: string, description: '{{ doc("page__page_title") }}'}
      - {name: revision_id, data_type: bigint, description: '{{ doc("page__revision_id") }}'}
      - name: revision_timestamp
        data_type: timestamp
        description: '{{ doc("page__revision_timestamp") }}'
      - {name: html_length, data_type: bigint, description: '{{ doc("page__html_length") }}'}
      - name: wikitext_length
        data_type: bigint
        description: '{{ doc("page__wikitext_length") }}'
      - name: automatic_ref_names_count
        data_type: bigint
        description: '{{ doc("page__automatic_ref_names_count") }}'
      - name: automatic_ref_name_usages_count
        data_type: bigint
        description: '{{ doc("page__automatic_ref_name_usages_count") }}'
      - name: identical_ref_count
        data_type: bigint
        description: '{{ doc("page__identical_ref_count") }}'
      - name: list_defined_ref_count
        data_type: bigint
        description: '{{ doc("page__list_defined_ref_count") }}'
      - name: nested_ref_count
        data_type: bigint
        description: '{{ doc("page__nested_ref_count") }}'
      - name: ref_by_top_ref_transclusion_count
        data_type: bigint
        description: '{{ doc("page__ref_by_top_ref_transclusion_count") }}'
      - name: ref_by_transclusion_count
        data_type: bigint
        description: '{{ doc("page__ref_by_transclusion_count") }}'
      - {name: ref_count, data_type: bigint, description: '{{ doc("page__ref_count") }}'}
      - {name: reflist_count, data_type: bigint, description: '{{ doc("page__reflist_count") }}'}
      - name: refs_with_solely_transclusion_count
        data_type: bigint
        description: '{{ doc("page__refs_with_solely_transclusion_count") }}'
      - name: refs_with_transclusions_count
        data_type: bigint
        description: '{{ doc("page__refs_with_transclusions_count") }}'
      - name: ref_with_name_count
        data_type: bigint
        description: '{{ doc("page__ref_with_name_count") }}'
      - name: similar_ref_count
        data_type: bigint
        description: '{{ doc("page__similar_ref_count") }}'
      - {name: subref_count, data_type: bigint, description: '{{ doc("page__subref_count") }}'}
      - name: transclusion_count
        data_type: bigint
        description: '{{ doc("page__transclusion_count") }}'
      - name: unique_name_count
        data_type: bigint
        description: '{{ doc("page__unique_name_count") }}'
      - name: potential_ref_transclusions
        data_type: map(string, bigint)
        description: '{{ doc("page__potential_ref_transclusions") }}'
      - name: potential_transclusions_with_top_level_refs
        data_type: map(string, bigint)
        description: '{{ doc("page__potential_transclusions_with_top_level_refs") }}'
      - name: ref_error_counts_by_type
        data_type: map(string, bigint)
        description: '{{ doc("page__ref_error_counts_by_type") }}'
      - name: transclusions_inside_refs
        data_type: map(string, bigint)
        description: '{{ doc("page__transclusions_inside_refs") }}'
      - name: ref_reuse_counts
        data_type: bigint[]
        description: '{{ doc("page__ref_reuse_counts") }}'
      - {name: main_ref_count, data_type: bigint, description: '{{ doc("page__main_ref_count") }}'}
      - name: reflist_item_count
        data_type: bigint
        description: '{{ doc("page__reflist_item_count") }}'
      - name: ref_reuse_count
        data_type: bigint
        description: '{{ doc("page__ref_reuse_count") }}'
      - name: reflist_subref_item_count
        data_type: bigint
        description: '{{ doc("page__reflist_subref_item_count") }}'
      - name: subref_reuse_count
        data_type: bigint
        description: '{{ doc("page__subref_reuse_count") }}'
      - name: subrefs_with_errors_count
        data_type: bigint
        description: '{{ doc("page__subrefs_with_errors_count") }}'
      - name: ratio_subrefs_to_main_refs
        data_type: double
        description: '{{ doc("page__ratio_subrefs_to_main_refs") }}'
      - name: potential_subref_transclusions
        data_type: map(string, bigint)
        description: '{{ doc("page__potential_subref_transclusions") }}'
      - name: subref_error_counts_by_type
        data_type: map(string, bigint)
        description: '{{ doc("page__subref_error_counts_by_type") }}'
      - name: transclusions_inside_subrefs
        data_type: map(string, bigint)
        description: '{{ doc("page__transclusions_inside_subrefs") }}'
