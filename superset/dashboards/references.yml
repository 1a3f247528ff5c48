title: Wiki references

filters:
  - title: Wikis
    description: The wikis to compare. With none chosen, the ten largest.
    dataset: wikis_by_size
    column: wiki_db
    most: 10
    colored: true

datasets:
  wikis_by_size:
    description: Each wiki, ranked by the most pages that it has had.
    sql: |
      select wiki_db, row_number() over (order by max(page_count) desc, wiki_db) as rank
      from wiki_reference_totals
      group by wiki_db
  newest_wiki_totals:
    description: The rows of wiki_reference_totals for the newest snapshot.
    sql: |
      select * from wiki_reference_totals
      where snapshot = (select max(snapshot) from wiki_reference_totals)
  chosen_wiki_totals:
    description: The rows of wiki_reference_totals for the chosen wikis.
    sql: |
      select * replace (snapshot::text as snapshot) from wiki_reference_totals
      where wiki_db in $wiki_db
  newest_error_rises:
    description: The types of error that rose in the newest snapshot, a row for each wiki.
    sql: |
      select * from wiki_reference_errors
      where snapshot = (select max(snapshot) from wiki_reference_totals) and error_count_change > 0
  chosen_wiki_templates:
    description: The ten templates with the largest shares in the chosen wikis' newest snapshot.
    sql: |
      with shares as (
          select *, sum(share_of_template_refs) over (partition by template_name) as weight
          from wiki_reference_templates
          where snapshot = (select max(snapshot) from wiki_reference_totals) and wiki_db in $wiki_db
      )
      select
          wiki_db,
          concat(dense_rank() over by_weight, '. ', left(template_name, 40)) as template,
          share_of_template_refs
      from shares
      window by_weight as (order by weight desc, template_name)
      qualify dense_rank() over by_weight <= 10
  chosen_wiki_errors:
    description: The ten most frequent types of error in the chosen wikis' newest snapshot.
    sql: |
      with rates as (
          select
              wiki_db,
              error_type,
              -- errors_per_page is over the pages whose errors are known.
              1000 * totals.errors_per_page * errors.error_count / greatest(totals.error_count, 1)
                  as rate,
              sum(rate) over (partition by error_type) as weight
          from wiki_reference_errors as errors
          inner join wiki_reference_totals as totals using (snapshot, wiki_db)
          where snapshot = (select max(snapshot) from wiki_reference_totals) and wiki_db in $wiki_db
      )
      select
          wiki_db,
          concat(dense_rank() over by_weight, '. ', replace(error_type, 'cite_error_', '')) as error,
          rate
      from rates
      window by_weight as (order by weight desc, error_type)
      qualify dense_rank() over by_weight <= 10

rows:
  - height: 32
    charts:
      - title: Alerts
        description: Wikis that went missing, lost pages or gained errors, the newest snapshot first.
        dataset: wiki_reference_alerts
        width: 5
        table:
          columns:
            Snapshot: snapshot
            Wiki: wiki_db
            Alert: alert
            Before: previous_count
            Now: current_count
          order: [snapshot desc, wiki_db]
      - title: Errors that rose in the newest snapshot
        description: Errors of each type against the wiki's snapshot before, the largest rise first.
        dataset: newest_error_rises
        width: 7
        table:
          columns:
            Wiki: wiki_db
            Error: replace(error_type, 'cite_error_', '')
            Before: error_count - error_count_change
            Now: error_count
            Rise: error_count_change
          order: [error_count_change desc, wiki_db, error_type]
          formats: {Rise: "+,d"}

  - height: 34
    charts:
      - title: Wikis in the newest snapshot
        description: The largest first. The change is in references, since the wiki's snapshot before.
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

  - height: 46
    charts:
      - title: References per page, top ten wikis
        description: The mean number of references on a page, in the chosen or the largest wikis.
        dataset: chosen_wiki_totals
        over_time:
          day: snapshot
          day_is_text: true
          by: wiki_db
          format: .1f
          unit: References per page
          metrics: {References per page: max(refs_per_page)}
      - title: Pages with a reference error, top ten wikis
        description: The share of each wiki's own pages, in the chosen or the largest wikis.
        dataset: chosen_wiki_totals
        over_time:
          day: snapshot
          day_is_text: true
          by: wiki_db
          format: .1%
          unit: Share of pages
          metrics: {Share of pages: max(share_with_errors)}

  - height: 46
    charts:
      - title: Top ten errors in the newest snapshot, by wiki
        description: Errors per 1,000 pages, so that large and small wikis compare.
        dataset: chosen_wiki_errors
        grid:
          across: wiki_db
          down: error
          metrics: {"Errors per 1,000 pages": max(rate)}
          format: ",.1f"

  - height: 46
    charts:
      - title: Top ten templates in the newest snapshot, by wiki
        description: Each template's share of the references that templates make in the wiki.
        dataset: chosen_wiki_templates
        grid:
          across: wiki_db
          down: template
          metrics: {Share of references by templates: max(share_of_template_refs)}
          format: .1%
