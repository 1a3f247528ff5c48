models:
  - name: int_ip_feed__changes
    description: >
      One row per day and address that differs from the day before. A build compares only the days
      that are new, or whose neighbour has changed. A day keeps its rows after its records are
      dropped.
    columns:
      - name: snapshot_date
        description: The dump's date.
      - name: ip
        description: '{{ doc("ip__ip") }}'
      - name: change
        description: One of `inserted`, `updated` and `removed`.
      - name: changed_fields
        description: >
          The fields that changed, ignored or not, sorted and joined by commas; null unless updated.
      - name: comparison
        description: >
          Names the contents of the day and the day before. Changes hold only while it is the same.

unit_tests:
  - name: an_address_is_inserted_updated_or_removed
    model: int_ip_feed__changes
    given:
      - input: ref('stg_ip_feed__days')
        rows:
          - {snapshot_date: 2024-06-02, uncompared_fields: '', comparison: a>b}
      - input: ref('stg_ip_feed__differences')
        format: csv
        rows: |
          snapshot_date,side,ip,organization,as_number,risks_id,content_hash
          2024-06-02,old,192.0.2.1,Acme,1,,1
          2024-06-02,new,192.0.2.2,Acme,1,,1
          2024-06-02,old,192.0.2.3,Acme,1,,1
          2024-06-02,new,192.0.2.3,,1,7,2
          2024-06-02,old,192.0.2.4,Acme,1,,1
          2024-06-02,new,192.0.2.4,Acme,1,,1
    expect:
      rows:
        - {ip: 192.0.2.1, change: removed, changed_fields: null, comparison: a>b}
        - {ip: 192.0.2.2, change: inserted, changed_fields: null, comparison: a>b}
        - {ip: 192.0.2.3, change: updated, changed_fields: 'organization,risks', comparison: a>b}

  - name: each_day_is_compared_on_the_fields_that_both_days_were_read_with
    model: int_ip_feed__changes
    given:
      - input: ref('stg_ip_feed__days')
        rows:
          - {snapshot_date: 2024-06-02, uncompared_fields: as.number}
          - {snapshot_date: 2024-06-03, uncompared_fields: ''}
      - input: ref('stg_ip_feed__differences')
        format: csv
        rows: |
          snapshot_date,side,ip,organization,as_number,content_hash
          2024-06-02,old,192.0.2.1,Acme,,1
          2024-06-02,new,192.0.2.1,ACME,1,2
          2024-06-03,old,192.0.2.1,ACME,1,2
          2024-06-03,new,192.0.2.1,ACME,2,3
    expect:
      rows:
        - {snapshot_date: 2024-06-02, changed_fields: organization}
        - {snapshot_date: 2024-06-03, changed_fields: as.number}
