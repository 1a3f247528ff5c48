models:
  - name: tab_spinner_data_quality
    description: One row per ping day, for the chosen channel and system and for the rest.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [ping_day, is_selected]}
    columns:
      - name: ping_day
        data_type: date
        description: The UTC day on which the ping was submitted or, failing that, created.
      - name: is_selected
        data_type: boolean
        description: Whether these pings are of the chosen channel and system.
      - {name: ping_count, data_type: bigint, description: The number of pings.}
      - name: missing_client_id_count
        data_type: bigint
        description: Pings with no client id, which are left out.
      - name: malformed_histogram_count
        data_type: bigint
        description: Pings with a malformed spinner histogram. Its sound buckets still count.
      - name: malformed_build_id_count
        data_type: bigint
        description: Pings whose build id starts with no date, which are left out.
      - name: future_build_count
        data_type: bigint
        description: Pings dated more than a day before their build.
      - name: after_window_count
        data_type: bigint
        description: Pings whose build day is after the window's end.

unit_tests:
  - name: a_build_may_be_one_day_ahead_of_its_ping
    description: A build id is in local time, so only two days ahead is from the future.
    model: tab_spinner_data_quality
    given:
      - input: ref('int_spinners__window')
        format: sql
        rows: select date '2024-03-02' as last_day
      - input: ref('int_spinners__repeated_pings')
        rows: []
      - input: ref('int_spinners__counted_contents')
        format: sql
        rows: |
          select date '2024-03-01' as ping_day, true as is_selected,
              0 as missing_client_id_count, 0 as malformed_histogram_count, *
          from (values (date '2024-03-02', 1), (date '2024-03-03', 10), (null, 100))
              as given (build_day, ping_count)
    expect:
      rows:
        - {future_build_count: 10, after_window_count: 10, malformed_build_id_count: 100}
