title: Wiki references

colors:
  References: "#457b9d"
  Errors: "#e76f51"

datasets:
  newest_wiki_totals:
    description: The rows of wiki_reference_totals for the newest snapshot.
    sql: |
      select * from wiki_reference_totals
      where snapshot = (select max(snapshot) from wiki_reference_totals)
  newest_wiki_templates:
    description: The rows of wiki_reference_templates for the newest snapshot.
    sql: |
      select * from wiki_reference_templates
      where snapshot = (select max(snapshot) from wiki_reference_totals)
  newest_wiki_errors:
    description: The rows of wiki_reference_errors for the newest snapshot.
    sql: |
      select * from wiki_reference_errors
      where snapshot = (select max(snapshot) from wiki_reference_totals) and error_count > 0

filters:
  - {title: Wikis, dataset: wiki_reference_totals, column: wiki_db}

rows:
  - height: 36
    charts:
      - title: Wikis in the newest snapshot
        dataset: newest_wiki_totals
        table:
          columns:
            Wiki: wiki_db
            Snapshot: snapshot
            Pages: page_count
            References: ref_count
            Change: ref_count_change
            Per page: refs_per_page
            Pages with references: share_with_refs
            Pages that reuse one: share_with_reused_refs
            Made by templates: template_ref_share
            Errors: error_count
          order: [page_count desc]
          formats:
            Change: +,d
            Per page: .2f
            Pages with references: .1%
            Pages that reuse one: .1%
            Made by templates: .1%

  - height: 42
    charts:
      - title: References per page
        dataset: wiki_reference_totals
        over_time:
          day: snapshot
          by: wiki_db
          largest: max(page_count)
          format: .1f
          metrics: {Per page: avg(refs_per_page)}
      - title: Pages with a reference error
        dataset: wiki_reference_totals
        over_time:
          day: snapshot
          by: wiki_db
          largest: max(page_count)
          format: .1%
          metrics: {Share: avg(share_with_errors)}

  - height: 42
    charts:
      - title: Templates that make the most references
        dataset: newest_wiki_templates
        ranking: {by: template_name, metrics: {References: sum(ref_count)}}
      - title: Errors by type
        dataset: newest_wiki_errors
        ranking: {by: error_type, metrics: {Errors: sum(error_count)}}

  - height: 28
    charts:
      - title: Alerts
        dataset: wiki_reference_alerts
        table:
          columns:
            Snapshot: snapshot
            Wiki: wiki_db
            Alert: alert
            Before: previous_count
            Now: current_count
          order: [snapshot desc, wiki_db]
