title: IP feed

colors:
  Inserted: "#2a9d8f"
  Updated: "#457b9d"
  Removed: "#e76f51"
  Addresses: "#457b9d"

datasets:
  ip_newest_snapshot:
    description: The newest row of ip_snapshots.
    sql: select * from ip_snapshots order by snapshot_date desc limit 1
  ip_daily_churn:
    description: ip_snapshots without the first day, on which everything is inserted.
    sql: select * from ip_snapshots where previous_date is not null
  ip_newest_field_changes:
    description: The rows of ip_field_changes for the newest snapshot.
    sql: |
      select * from ip_field_changes
      where snapshot_date = (select max(snapshot_date) from ip_snapshots)
  ip_proxy_counts:
    description: Addresses for each list of proxies in the newest snapshot, a row for each member.
    sql: |
      select proxy, address_count
      from (select proxies_id, count(*) as address_count from ip_records group by proxies_id)
      inner join ip_proxies using (proxies_id)
  ip_risk_counts:
    description: Addresses for each list of risks in the newest snapshot, a row for each member.
    sql: |
      select risk, address_count
      from (select risks_id, count(*) as address_count from ip_records group by risks_id)
      inner join ip_risks using (risks_id)
  ip_deliveries:
    description: The deliveries of ip_records.
    sql: select * from deliveries where table_name = 'ip_records'

rows:
  - height: 20
    charts:
      - title: Newest snapshot
        dataset: ip_newest_snapshot
        width: 3
        number: {metric: max(snapshot_date), note: the dump's date, format: "%Y-%m-%d"}
      - title: Addresses
        dataset: ip_newest_snapshot
        width: 3
        number: {metric: max(record_count), note: in the newest snapshot}
      - title: Inserted
        dataset: ip_newest_snapshot
        number: {metric: max(inserted), note: since the snapshot before}
      - title: Updated
        dataset: ip_newest_snapshot
        number: {metric: max(updated), note: since the snapshot before}
      - title: Removed
        dataset: ip_newest_snapshot
        number: {metric: max(removed), note: since the snapshot before}

  - height: 44
    charts:
      - title: Daily churn
        dataset: ip_daily_churn
        over_time:
          day: snapshot_date
          bars: true
          metrics: {Inserted: sum(inserted), Updated: sum(updated), Removed: sum(removed)}
      - title: Fields that changed in the newest snapshot
        dataset: ip_newest_field_changes
        ranking: {by: field, metrics: {Addresses: sum(changed_count)}}

  - height: 44
    charts:
      - title: Top proxies
        dataset: ip_proxy_counts
        ranking: {by: proxy, metrics: {Addresses: sum(address_count)}}
      - title: Top risks
        dataset: ip_risk_counts
        ranking: {by: risk, metrics: {Addresses: sum(address_count)}}
      - title: Top countries
        dataset: ip_records
        ranking: {by: location_country, metrics: {Addresses: count(*)}}

  - height: 30
    charts:
      - title: Deliveries to the serving database
        dataset: ip_deliveries
        table:
          columns:
            Began (UTC): strftime(started_at, '%Y-%m-%d %H:%M:%S')
            Snapshot: as_of
            Outcome: replace(outcome, '_', ' ')
            Seconds: duration_seconds
            Inserted: inserted
            Updated: updated
            Deleted: deleted
            Remaining: remaining
          order: [started_at desc]
          formats: {Seconds: ",.1f"}
