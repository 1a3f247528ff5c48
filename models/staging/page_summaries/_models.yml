models:
  - name: stg_page_summaries__pages
    description: >
      One row per line of a staged file, repeats included.
    columns:
      - name: source_file
        description: The file's path below its source's folder, without `.gz`.
      - {name: unknown_fields, description: "Names of the fields that were not loaded, or null."}
      - {name: snapshot, description: As in `page_summary`.}
      - {name: wiki_db, description: As in `page_summary`.}
      - {name: page_id, description: As in `page_summary`.}
      - {name: page_namespace, description: As in `page_summary`.}
      - {name: page_title, description: As in `page_summary`.}
      - {name: revision_id, description: As in `page_summary`.}
      - {name: revision_timestamp, description: As in `page_summary`.}
      - {name: html_length, description: As in `page_summary`.}
      - {name: wikitext_length, description: As in `page_summary`.}
      - {name: automatic_ref_names_count, description: As in `page_summary`.}
      - {name: automatic_ref_name_usages_count, description: As in `page_summary`.}
      - {name: identical_ref_count, description: As in `page_summary`.}
      - {name: list_defined_ref_count, description: As in `page_summary`.}
      - {name: nested_ref_count, description: As in `page_summary`.}
      - {name: ref_by_top_ref_transclusion_count, description: As in `page_summary`.}
      - {name: ref_by_transclusion_count, description: As in `page_summary`.}
      - {name: ref_count, description: As in `page_summary`.}
      - {name: reflist_count, description: As in `page_summary`.}
      - {name: refs_with_solely_transclusion_count, description: As in `page_summary`.}
      - {name: refs_with_transclusions_count, description: As in `page_summary`.}
      - {name: ref_with_name_count, description: As in `page_summary`.}
      - {name: similar_ref_count, description: As in `page_summary`.}
      - {name: subref_count, description: As in `page_summary`.}
      - {name: transclusion_count, description: As in `page_summary`.}
      - {name: unique_name_count, description: As in `page_summary`.}
      - {name: potential_ref_transclusions, description: As in `page_summary`.}
      - {name: potential_transclusions_with_top_level_refs, description: As in `page_summary`.}
      - {name: ref_error_counts_by_type, description: As in `page_summary`.}
      - {name: transclusions_inside_refs, description: As in `page_summary`.}
      - {name: ref_reuse_counts, description: As in `page_summary`.}
      - {name: main_ref_count, description: As in `page_summary`.}
      - {name: reflist_item_count, description: As in `page_summary`.}
      - {name: ref_reuse_count, description: As in `page_summary`.}
      - {name: reflist_subref_item_count, description: As in `page_summary`.}
      - {name: subref_reuse_count, description: As in `page_summary`.}
      - {name: subrefs_with_errors_count, description: As in `page_summary`.}
      - {name: ratio_subrefs_to_main_refs, description: As in `page_summary`.}
      - {name: potential_subref_transclusions, description: As in `page_summary`.}
      - {name: subref_error_counts_by_type, description: As in `page_summary`.}
      - {name: transclusions_inside_subrefs, description: As in `page_summary`.}
