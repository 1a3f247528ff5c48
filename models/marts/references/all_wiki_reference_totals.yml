models:
  - name: all_wiki_reference_totals
    description: >
      One row per snapshot, over all wikis. A missing wiki moves the changes, so read them beside
      `wiki_count`.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot]}
    columns:
      - {name: snapshot, data_type: date, description: The date of the dump that was scraped.}
      - {name: wiki_count, data_type: bigint, description: Wikis in the snapshot.}
      - {name: page_count, data_type: bigint, description: The number of distinct pages.}
      - name: ref_count
        data_type: bigint
        description: The number of references on all pages, or null if no page gives a count.
      - {name: template_ref_count, data_type: bigint, description: References made by templates.}
      - name: error_count
        data_type: bigint
        description: >
          The number of Cite errors: faults in a reference that the wiki shows to readers.
      - {name: refs_per_page, data_type: double, description: Mean references on a page.}
      - {name: errors_per_page, data_type: double, description: Mean Cite errors on a page.}
      - name: share_with_refs
        data_type: double
        description: Share of pages with references, from 0 to 1.
      - name: share_with_named_refs
        data_type: double
        description: Share of pages with named references, from 0 to 1.
      - name: share_with_reused_refs
        data_type: double
        description: Share of pages with a reused reference, from 0 to 1.
      - name: share_with_subrefs
        data_type: double
        description: Share of pages with sub-references, from 0 to 1.
      - name: share_with_errors
        data_type: double
        description: Share of pages with Cite errors, from 0 to 1.
      - name: template_ref_share
        data_type: double
        description: Share of references that templates made.
      - name: previous_snapshot
        data_type: date
        description: The snapshot that the changes are measured from.
      - name: page_count_change
        data_type: bigint
        description: The change in pages since `previous_snapshot`.
      - name: ref_count_change
        data_type: bigint
        description: The change in references since `previous_snapshot`.
      - name: template_ref_count_change
        data_type: bigint
        description: The change in references made by templates since `previous_snapshot`.
      - name: error_count_change
        data_type: bigint
        description: The change in Cite errors since `previous_snapshot`.
      - name: refs_per_page_change
        data_type: double
        description: The change in references per page since `previous_snapshot`.
      - name: errors_per_page_change
        data_type: double
        description: The change in Cite errors per page since `previous_snapshot`.
      - name: template_ref_share_change
        data_type: double
        description: >
          The change in the share of references made by templates since `previous_snapshot`.
      - name: share_with_refs_change
        data_type: double
        description: The change in the share of pages with references since `previous_snapshot`.
      - name: share_with_named_refs_change
        data_type: double
        description: >
          The change in the share of pages with named references since `previous_snapshot`.
      - name: share_with_reused_refs_change
        data_type: double
        description: >
          The change in the share of pages with a reused reference since `previous_snapshot`.
      - name: share_with_subrefs_change
        data_type: double
        description: The change in the share of pages with sub-references since `previous_snapshot`.
      - name: share_with_errors_change
        data_type: double
        description: The change in the share of pages with Cite errors since `previous_snapshot`.
