models:
  - name: wiki_reference_alerts
    description: One row per snapshot, wiki and alert.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [snapshot, wiki_db, alert]}
    columns:
      - {name: snapshot, data_type: date, description: The date of the dump that was scraped.}
      - name: wiki_db
        data_type: string
        description: The wiki's database name, such as `enwiki`.
      - name: alert
        data_type: string
        description: "What happened: `wiki missing`, `pages fell` or `errors jumped`."
      - name: previous_snapshot
        data_type: date
        description: The wiki's last snapshot before this one.
      - name: previous_count
        data_type: bigint
        description: The wiki's pages in the previous snapshot, or its errors for `errors jumped`.
      - name: current_count
        data_type: bigint
        description: The wiki's pages in this snapshot, or its errors for `errors jumped`.
      - name: is_newest_snapshot
        data_type: boolean
        description: Whether the alert is about the newest snapshot, and so is still open.
      - {name: message, data_type: string, description: The alert in words.}

unit_tests:
  - name: a_wiki_is_missed_for_three_snapshots
    model: wiki_reference_alerts
    given:
      - input: ref('wiki_reference_totals')
        rows:
          - {snapshot: 2024-01-01, wiki_db: cywiki}
          - {snapshot: 2024-02-01, wiki_db: enwiki}
          - {snapshot: 2024-03-01, wiki_db: enwiki}
          - {snapshot: 2024-04-01, wiki_db: enwiki}
          - {snapshot: 2024-05-01, wiki_db: enwiki}
    expect:
      rows:
        - {snapshot: 2024-02-01, wiki_db: cywiki, alert: wiki missing}
        - {snapshot: 2024-03-01, wiki_db: cywiki, alert: wiki missing}
        - {snapshot: 2024-04-01, wiki_db: cywiki, alert: wiki missing}

  - name: errors_jump_only_per_page_and_by_ten
    description: A wiki that grew has no jump, and neither has a small one after one edit.
    model: wiki_reference_alerts
    given:
      - input: ref('wiki_reference_totals')
        format: csv
        rows: |
          snapshot,wiki_db,error_count,error_count_change,errors_per_page,errors_per_page_change
          2024-05-01,broken,20,10,0.2,0.1
          2024-05-01,grown,200,100,0.1,0
          2024-05-01,small,10,9,0.1,0.09
    expect:
      rows:
        - {wiki_db: broken, alert: errors jumped, previous_count: 10, current_count: 20}
