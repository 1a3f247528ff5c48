models:
  - name: wiki_reference_totals
    description: >
      One row per snapshot and wiki. Each mean and share is over the pages that give the count.
      Changes are since the wiki's own previous snapshot.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot, wiki_db]}
    columns:
      - {name: snapshot, data_type: date, description: The date of the dump that was scraped.}
      - name: wiki_db
        data_type: string
        description: The wiki's database name, such as `enwiki`.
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

unit_tests:
  - name: a_change_is_since_the_wikis_own_previous_snapshot
    model: wiki_reference_totals
    given:
      - input: ref('int_references__wiki_sums')
        rows:
          - {snapshot: 2024-04-01, wiki_db: cywiki, page_count: 10}
          - {snapshot: 2024-05-01, wiki_db: enwiki, page_count: 500}
          - {snapshot: 2024-06-01, wiki_db: cywiki, page_count: 12}
    expect:
      rows:
        - {wiki_db: cywiki, previous_snapshot: null, page_count_change: null}
        - {wiki_db: enwiki, previous_snapshot: null, page_count_change: null}
        - {wiki_db: cywiki, previous_snapshot: 2024-04-01, page_count_change: 2}
