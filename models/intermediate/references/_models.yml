models:
  - name: int_references__file_contents
    description: >
      One row per file, snapshot, wiki and set of unknown fields, so that no later model has to scan
      old pages to learn what a file holds.
    columns:
      - name: source_file
        description: The file's path below its source's folder, without `.gz`.
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: unknown_fields, description: "Names of the fields that were not loaded, or null."}

  - name: int_references__versions
    description: One row per snapshot and wiki, with a version made from those of its files.
    columns:
      - {name: wiki_snapshot, description: "The partition: snapshot and wiki as one text."}
      - name: version
        description: A text that changes whenever the partition must be built again.

  - name: int_references__repeated_pages
    description: >
      One row per page that a snapshot of a wiki holds more than once: its newest revision, with
      every column of `stg_page_summaries__pages`.
    columns:
      - {name: wiki_snapshot, description: "The partition: snapshot and wiki as one text."}
      - {name: fingerprint, description: "A hash of the copy, which settles ties."}
      - {name: arrival, description: "When its file came. At one revision, the later copy wins."}
      - {name: recency, description: "The copy's rank by revision, which is always 1."}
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
      - name: source_file
        description: The file's path below its source's folder, without `.gz`.
      - {name: unknown_fields, description: "Names of the fields that were not loaded, or null."}

  - name: int_references__wiki_sums
    description: One row per snapshot and wiki, with sums that can be added up over wikis.
    columns:
      - {name: wiki_snapshot, description: "The partition: snapshot and wiki as one text."}
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: page_count, description: The number of distinct pages.}
      - {name: pages_counting_refs, description: Pages that say whether they have references.}
      - {name: pages_with_refs, description: Pages with references.}
      - name: pages_counting_named_refs
        description: Pages that say whether they have named references.
      - {name: pages_with_named_refs, description: Pages with named references.}
      - name: pages_counting_reused_refs
        description: Pages that say whether they have a reused reference.
      - {name: pages_with_reused_refs, description: Pages with a reused reference.}
      - name: pages_counting_subrefs
        description: Pages that say whether they have sub-references.
      - {name: pages_with_subrefs, description: Pages with sub-references.}
      - {name: pages_counting_errors, description: Pages that say whether they have Cite errors.}
      - {name: pages_with_errors, description: Pages with Cite errors.}
      - {name: ref_count, description: The number of references on all pages.}
      - name: error_count
        description: >
          The number of Cite errors: faults in a reference that the wiki shows to readers.
      - {name: template_ref_count, description: References made by templates.}
      - name: compared_template_ref_count
        description: References made by templates, on pages that also give `ref_count`.
      - name: compared_ref_count
        description: All references on the pages that say how many their templates made.

  - name: int_references__name_sums
    description: One row per snapshot, wiki and template or error type.
    columns:
      - {name: wiki_snapshot, description: "The partition: snapshot and wiki as one text."}
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: kind, description: "What `entry_name` names: a `template` or an `error`."}
      - {name: entry_name, description: The template or the error type.}
      - {name: page_count, description: Pages on which it occurs.}
      - {name: total, description: "References that it made, or errors of that type."}

unit_tests:
  - name: a_repeated_page_keeps_its_newest_revision
    description: The same id in another wiki, or a neighbouring id, is no repeat.
    model: int_references__repeated_pages
    given:
      - {input: ref('int_references__versions'), rows: []}
      - input: ref('int_references__counted_files')
        format: csv
        rows: |
          source_file,snapshot,wiki_db,arrival,is_counted
          old,2024-05-01,enwiki,1,true
          old,2024-05-01,dewiki,1,true
          new,2024-05-01,enwiki,2,true
          replaced,2024-05-01,enwiki,1,false
      - input: ref('stg_page_summaries__pages')
        format: csv
        rows: |
          source_file,snapshot,wiki_db,page_id,revision_id
          old,2024-05-01,enwiki,1,9
          old,2024-05-01,enwiki,1,10
          new,2024-05-01,enwiki,1,10
          new,2024-05-01,enwiki,1,
          replaced,2024-05-01,enwiki,1,12
          old,2024-05-01,enwiki,2,3
          old,2024-05-01,dewiki,1,11
    expect:
      rows:
        - {wiki_snapshot: 2024-05-01/enwiki, page_id: 1, revision_id: 10, source_file: new}

  - name: a_missing_count_is_unknown_and_not_zero
    model: int_references__wiki_sums
    given:
      - {input: ref('int_references__repeated_pages'), rows: []}
      - input: ref('page_summary')
        rows:
          - {ref_count: 6, ref_by_transclusion_count: 3}
          - {ref_count: 0, ref_by_transclusion_count: null}
          - {ref_count: null, ref_by_transclusion_count: 5}
    expect:
      rows:
        - page_count: 3
          pages_counting_refs: 2
          pages_with_refs: 1
          template_ref_count: 8
          compared_template_ref_count: 3
