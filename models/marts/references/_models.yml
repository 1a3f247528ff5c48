models:
  - name: page_summary
    description: >
      One row per snapshot, wiki and page, at its newest revision. A null is a value that the
      scraper did not give, not a zero. This is the only mart with nested columns.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: page_id, description: The page's id in its wiki. Every row must have one.}
      - {name: page_namespace, description: "The page's namespace, as text. Articles are in `0`."}
      - {name: page_title, description: The page's title.}
      - {name: revision_id, description: The revision that was scraped.}
      - {name: revision_timestamp, description: "When that revision was saved, in UTC."}
      - {name: html_length, description: Length of the rendered HTML.}
      - {name: wikitext_length, description: Length of the wikitext.}
      - name: automatic_ref_names_count
        description: Distinct names such as `:0` that the visual editor made up.
      - {name: automatic_ref_name_usages_count, description: References that carry such a name.}
      - name: identical_ref_count
        description: References whose text equals another's on the page.
      - {name: list_defined_ref_count, description: References defined inside the reference list.}
      - {name: nested_ref_count, description: References inside another reference.}
      - name: ref_by_top_ref_transclusion_count
        description: References made by a template whose top-level output is the reference.
      - {name: ref_by_transclusion_count, description: References made by a template.}
      - {name: ref_count, description: References on the page.}
      - {name: reflist_count, description: Reference lists on the page.}
      - name: refs_with_solely_transclusion_count
        description: References that hold a template and nothing else.
      - name: refs_with_transclusions_count
        description: References that hold at least one template.
      - {name: ref_with_name_count, description: References that have a name.}
      - name: similar_ref_count
        description: References whose text nearly equals another's on the page.
      - {name: subref_count, description: "Sub-references, which add details to a main reference."}
      - {name: transclusion_count, description: Uses of templates on the page.}
      - {name: unique_name_count, description: Distinct reference names.}
      - name: potential_ref_transclusions
        description: Map from a template to the references that it may have made.
      - name: potential_transclusions_with_top_level_refs
        description: The same, for references at the top level of the template's output.
      - name: ref_error_counts_by_type
        description: Map from a Cite error's message key to its count.
      - name: transclusions_inside_refs
        description: Map from a template to its uses inside references.
      - {name: ref_reuse_counts, description: List with a count for each reference that is reused.}

  - name: page_templates
    description: One row per page and entry in each of its three template maps.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: page_id, description: The page.}
      - {name: field, description: The column of `page_summary` that the entry is from.}
      - {name: template_name, description: The entry's key.}
      - {name: template_count, description: The entry's value.}

  - name: page_ref_errors
    description: One row per page and type of Cite error.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: page_id, description: The page.}
      - {name: page_title, description: Its title.}
      - {name: error_type, description: The error's message key.}
      - {name: error_count, description: Errors of that type on the page.}

  - name: page_ref_reuses
    description: One row per page and item of its `ref_reuse_counts`.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: page_id, description: The page.}
      - {name: list_position, description: "The item's place in the list, from 1."}
      - {name: reuse_count, description: The item.}

  - name: wiki_reference_totals
    description: >
      One row per snapshot and wiki. Each mean and share is over the pages that give the count.
      Changes are since the wiki's own previous snapshot.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: page_count, description: Distinct pages.}
      - {name: ref_count, description: "References, or null if no page gives a count."}
      - {name: template_ref_count, description: References made by templates.}
      - {name: error_count, description: Cite errors.}
      - {name: refs_per_page, description: Mean references on a page.}
      - {name: errors_per_page, description: Mean Cite errors on a page.}
      - {name: share_with_refs, description: "Share of pages with references, from 0 to 1."}
      - name: share_with_named_refs
        description: Share of pages with named references, from 0 to 1.
      - name: share_with_reused_refs
        description: Share of pages with a reused reference, from 0 to 1.
      - {name: share_with_subrefs, description: "Share of pages with sub-references, from 0 to 1."}
      - {name: share_with_errors, description: "Share of pages with Cite errors, from 0 to 1."}
      - {name: template_ref_share, description: Share of references that templates made.}
      - {name: previous_snapshot, description: The snapshot that the changes are measured from.}
      - {name: page_count_change, description: "`page_count` less its previous value."}
      - {name: ref_count_change, description: "`ref_count` less its previous value."}
      - name: template_ref_count_change
        description: "`template_ref_count` less its previous value."
      - {name: error_count_change, description: "`error_count` less its previous value."}
      - {name: refs_per_page_change, description: "`refs_per_page` less its previous value."}
      - {name: errors_per_page_change, description: "`errors_per_page` less its previous value."}
      - {name: share_with_refs_change, description: "`share_with_refs` less its previous value."}
      - name: share_with_named_refs_change
        description: "`share_with_named_refs` less its previous value."
      - name: share_with_reused_refs_change
        description: "`share_with_reused_refs` less its previous value."
      - name: share_with_subrefs_change
        description: "`share_with_subrefs` less its previous value."
      - name: share_with_errors_change
        description: "`share_with_errors` less its previous value."
      - name: template_ref_share_change
        description: "`template_ref_share` less its previous value."

  - name: all_wiki_reference_totals
    description: >
      One row per snapshot, over all wikis. A missing wiki moves the changes, so read them beside
      `wiki_count`.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_count, description: Wikis in the snapshot.}
      - {name: page_count, description: Distinct pages.}
      - {name: ref_count, description: "References, or null if no page gives a count."}
      - {name: template_ref_count, description: References made by templates.}
      - {name: error_count, description: Cite errors.}
      - {name: refs_per_page, description: Mean references on a page.}
      - {name: errors_per_page, description: Mean Cite errors on a page.}
      - {name: share_with_refs, description: "Share of pages with references, from 0 to 1."}
      - name: share_with_named_refs
        description: Share of pages with named references, from 0 to 1.
      - name: share_with_reused_refs
        description: Share of pages with a reused reference, from 0 to 1.
      - {name: share_with_subrefs, description: "Share of pages with sub-references, from 0 to 1."}
      - {name: share_with_errors, description: "Share of pages with Cite errors, from 0 to 1."}
      - {name: template_ref_share, description: Share of references that templates made.}
      - {name: previous_snapshot, description: The snapshot that the changes are measured from.}
      - {name: page_count_change, description: "`page_count` less its previous value."}
      - {name: ref_count_change, description: "`ref_count` less its previous value."}
      - name: template_ref_count_change
        description: "`template_ref_count` less its previous value."
      - {name: error_count_change, description: "`error_count` less its previous value."}
      - {name: refs_per_page_change, description: "`refs_per_page` less its previous value."}
      - {name: errors_per_page_change, description: "`errors_per_page` less its previous value."}
      - {name: share_with_refs_change, description: "`share_with_refs` less its previous value."}
      - name: share_with_named_refs_change
        description: "`share_with_named_refs` less its previous value."
      - name: share_with_reused_refs_change
        description: "`share_with_reused_refs` less its previous value."
      - name: share_with_subrefs_change
        description: "`share_with_subrefs` less its previous value."
      - name: share_with_errors_change
        description: "`share_with_errors` less its previous value."
      - name: template_ref_share_change
        description: "`template_ref_share` less its previous value."

  - name: wiki_reference_templates
    description: >
      One row per snapshot, wiki and template that makes references, from
      `potential_ref_transclusions`.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: template_name, description: The template.}
      - {name: page_count, description: Pages on which it makes references.}
      - {name: ref_count, description: References that it makes.}
      - {name: share_of_template_refs, description: Its share of those of all the wiki's templates.}
      - {name: template_rank, description: 1 for the template that makes the most.}

  - name: wiki_reference_errors
    description: >
      One row per snapshot, wiki and type of Cite error that occurs in it or in the wiki's previous
      snapshot.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: error_type, description: The error's message key.}
      - {name: page_count, description: Pages with the error.}
      - {name: error_count, description: Errors of that type.}
      - name: error_count_change
        description: The change since the previous snapshot, if that is known.

  - name: wiki_reference_alerts
    description: One row per snapshot, wiki and alert.
    columns:
      - {name: snapshot, description: The date of the dump that was scraped.}
      - {name: wiki_db, description: "The wiki's database name, such as `enwiki`."}
      - {name: alert, description: "`wiki missing`, `pages fell` or `errors jumped`."}
      - {name: previous_snapshot, description: The wiki's last snapshot before this one.}
      - {name: previous_count, description: "Its pages then, or its errors for `errors jumped`."}
      - {name: current_count, description: The same count now.}
      - {name: is_newest_snapshot, description: Whether `dbt build` warns about the alert.}
      - {name: message, description: The alert in words.}

  - name: page_summary_unknown_fields
    description: One row per field that some file has and that is not loaded.
    columns:
      - {name: field, description: Its name.}
      - {name: file_count, description: Files that have it.}
      - {name: example_file, description: One of them.}
      - {name: first_snapshot, description: The oldest snapshot with the field.}
      - {name: last_snapshot, description: The newest.}
