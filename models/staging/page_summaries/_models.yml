models:
  - name: stg_page_summaries__pages
    description: >
      One row per line of a staged file, repeats included.
    columns:
      - name: source_file
        description: The file's path below its source's folder, without `.gz` or the like.
      - {name: unknown_fields, description: "Names of the fields that were not loaded, or null."}
      - {name: snapshot, description: '{{ doc("page__snapshot") }}'}
      - {name: wiki_db, description: '{{ doc("page__wiki_db") }}'}
      - {name: page_id, description: '{{ doc("page__page_id") }}'}
      - {name: page_namespace, description: '{{ doc("page__page_namespace") }}'}
      - {name: page_title, description: '{{ doc("page__page_title") }}'}
      - {name: revision_id, description: '{{ doc("page__revision_id") }}'}
      - {name: revision_timestamp, description: '{{ doc("page__revision_timestamp") }}'}
      - {name: html_length, description: '{{ doc("page__html_length") }}'}
      - {name: wikitext_length, description: '{{ doc("page__wikitext_length") }}'}
      - name: automatic_ref_names_count
        description: '{{ doc("page__automatic_ref_names_count") }}'
      - name: automatic_ref_name_usages_count
        description: '{{ doc("page__automatic_ref_name_usages_count") }}'
      - {name: identical_ref_count, description: '{{ doc("page__identical_ref_count") }}'}
      - {name: list_defined_ref_count, description: '{{ doc("page__list_defined_ref_count") }}'}
      - {name: nested_ref_count, description: '{{ doc("page__nested_ref_count") }}'}
      - name: ref_by_top_ref_transclusion_count
        description: '{{ doc("page__ref_by_top_ref_transclusion_count") }}'
      - name: ref_by_transclusion_count
        description: '{{ doc("page__ref_by_transclusion_count") }}'
      - {name: ref_count, description: '{{ doc("page__ref_count") }}'}
      - {name: reflist_count, description: '{{ doc("page__reflist_count") }}'}
      - name: refs_with_solely_transclusion_count
        description: '{{ doc("page__refs_with_solely_transclusion_count") }}'
      - name: refs_with_transclusions_count
        description: '{{ doc("page__refs_with_transclusions_count") }}'
      - {name: ref_with_name_count, description: '{{ doc("page__ref_with_name_count") }}'}
      - {name: similar_ref_count, description: '{{ doc("page__similar_ref_count") }}'}
      - {name: subref_count, description: '{{ doc("page__subref_count") }}'}
      - {name: transclusion_count, description: '{{ doc("page__transclusion_count") }}'}
      - {name: unique_name_count, description: '{{ doc("page__unique_name_count") }}'}
      - name: potential_ref_transclusions
        description: '{{ doc("page__potential_ref_transclusions") }}'
      - name: potential_transclusions_with_top_level_refs
        description: '{{ doc("page__potential_transclusions_with_top_level_refs") }}'
      - {name: ref_error_counts_by_type, description: '{{ doc("page__ref_error_counts_by_type") }}'}
      - name: transclusions_inside_refs
        description: '{{ doc("page__transclusions_inside_refs") }}'
      - {name: ref_reuse_counts, description: '{{ doc("page__ref_reuse_counts") }}'}
      - {name: main_ref_count, description: '{{ doc("page__main_ref_count") }}'}
      - {name: reflist_item_count, description: '{{ doc("page__reflist_item_count") }}'}
      - {name: ref_reuse_count, description: '{{ doc("page__ref_reuse_count") }}'}
      - name: reflist_subref_item_count
        description: '{{ doc("page__reflist_subref_item_count") }}'
      - {name: subref_reuse_count, description: '{{ doc("page__subref_reuse_count") }}'}
      - name: subrefs_with_errors_count
        description: '{{ doc("page__subrefs_with_errors_count") }}'
      - name: ratio_subrefs_to_main_refs
        description: '{{ doc("page__ratio_subrefs_to_main_refs") }}'
      - name: potential_subref_transclusions
        description: '{{ doc("page__potential_subref_transclusions") }}'
      - name: subref_error_counts_by_type
        description: '{{ doc("page__subref_error_counts_by_type") }}'
      - name: transclusions_inside_subrefs
        description: '{{ doc("page__transclusions_inside_subrefs") }}'
