title: IP feed

colors:
  Inserted: "#2a9d8f"
  Updated: "#1f77b4"
  Removed: "#e76f51"
  Addresses: "#1f77b4"

filters:
  - title: Address
    description: Type or paste addresses or networks. The list offers a hundred that changed lately.
    dataset: ip_example_addresses
    column: address
    typed: true
    most: 50
    example_address: 192.0.2.1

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
  ip_country_counts:
    description: Addresses for each country in the newest snapshot.
    sql: select location_country as country, count(*) as address_count from ip_records group by all
  ip_example_addresses:
    description: A hundred addresses that changed in the newest snapshot, the updated ones first.
    sql: |
      select ip as address from ip_changes
      where snapshot_date = (select max(snapshot_date) from ip_snapshots)
      order by change desc, ip
      limit 100
  ip_address_days:
    description: >
      The chosen addresses on each kept day, whether the feed had them or not, with a row for each
      listed address or network that holds one. On a day whose changes are not kept, the state is
      just "listed".
    sql: |
      with found as (
          select *
          from (from ip_history where ip in $address)
          full join (from ip_changes where ip in $address) using (snapshot_date, ip)
          inner join $address_lookups using (ip)
      ),
      asked as (
          select looked_up, if_not_found, bool_or(ip != '') as is_read
          from $address_lookups
          group by all
      ),
      days as (
          select
              snapshot_date,
              updated is not null
                  and snapshot_date >= (select min(snapshot_date) from ip_changes) as has_changes
          from ip_snapshots
          where is_kept
      )
      select
          days.snapshot_date,
          asked.looked_up,
          coalesce(found.ip, '') as listed_as,
          case
              when change is not null then change
              when found.ip is null then asked.if_not_found
              when days.has_changes then 'unchanged'
              else 'listed'
          end as state,
          organization,
          concat_ws(', ', location_city, location_country) as location,
          client_count,
          array_to_string(proxies::json::varchar[], ', ') as proxies,
          array_to_string(risks::json::varchar[], ', ') as risks
      from days
      cross join asked
      left join found using (snapshot_date, looked_up)
      qualify is_read or days.snapshot_date = max(days.snapshot_date) over ()
  ip_address_changes:
    description: The rows of ip_changed_values for the chosen addresses, and networks that hold them.
    sql: select * from ip_changed_values where ip in $address
  ip_deliveries:
    description: The deliveries of ip_records to the serving database.
    sql: from deliveries where table_name = 'ip_records' and target = 'TIDELINE_SERVING_URL'

rows:
  - height: 20
    charts:
      - title: Newest snapshot
        description: The date of the newest dump that passed its tests.
        dataset: ip_newest_snapshot
        width: 3
        number: {metric: max(snapshot_date), note: the dump's date, format: "%Y-%m-%d"}
      - title: Addresses
        description: Addresses and networks in the newest snapshot.
        dataset: ip_newest_snapshot
        width: 3
        number: {metric: max(record_count), note: in the newest snapshot}
      - title: Inserted
        description: Addresses in the newest snapshot that the one before did not have.
        dataset: ip_newest_snapshot
        number: {metric: max(inserted), note: addresses in it}
      - title: Updated
        description: Addresses whose record changed in the newest snapshot.
        dataset: ip_newest_snapshot
        number: {metric: max(updated), note: addresses in it}
      - title: Removed
        description: Addresses that the snapshot before had and the newest has not.
        dataset: ip_newest_snapshot
        number: {metric: max(removed), note: addresses from it}

  - height: 46
    charts:
      - title: History of one address
        description: >
          Type or paste addresses into the filter above; until then, an example. An address is also
          found in a listed network that holds it.
        dataset: ip_address_days
        table:
          columns:
            Snapshot: snapshot_date
            Looked up: looked_up
            Listed as: listed_as
            State: state
            Organization: coalesce(organization, '')
            Location: location
            Clients: client_count
            Proxies: coalesce(proxies, '')
            Risks: coalesce(risks, '')
          order: [looked_up, snapshot_date desc, listed_as]
          widths: {State: 100}

  - height: 36
    charts:
      - title: What changed in that address
        description: Each field that changed, the newest first. Values show while both days are kept.
        dataset: ip_address_changes
        table:
          columns:
            Snapshot: snapshot_date
            Listed as: ip
            Field: coalesce(field, 'the whole record was ' || change)
            Before: coalesce(replace(old_value, ',"', ', "'), '')
            After: coalesce(replace(new_value, ',"', ', "'), '')
          order: [snapshot_date desc, ip, field]

  - height: 48
    charts:
      - title: Daily churn
        description: Addresses that each snapshot changed. The first, which inserts all, is left out.
        dataset: ip_daily_churn
        over_time:
          day: snapshot_date
          bars: true
          unit: Addresses
          metrics: {Inserted: sum(inserted), Updated: sum(updated), Removed: sum(removed)}
      - title: Top ten fields that changed in the newest snapshot
        description: Addresses on which each field changed. One address may count for several.
        dataset: ip_newest_field_changes
        ranking: {by: field, metrics: {Addresses: sum(changed_count)}}

  - height: 48
    charts:
      - title: Top ten proxies, newest snapshot
        description: Addresses that each proxy uses.
        dataset: ip_proxy_counts
        ranking: {by: proxy, metrics: {Addresses: sum(address_count)}}
      - title: Top ten risks, newest snapshot
        description: Addresses that carry each risk.
        dataset: ip_risk_counts
        ranking: {by: risk, metrics: {Addresses: sum(address_count)}}
      - title: Top ten countries, newest snapshot
        description: Addresses located in each country.
        dataset: ip_country_counts
        ranking: {by: country, metrics: {Addresses: sum(address_count)}}

  - height: 30
    charts:
      - title: Deliveries to the serving database
        description: Rows of ip_records that each delivery wrote, the newest first.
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
