models:
  - name: tab_spinner_regressions
    description: One row per build day and measure, compared with the seven build days before it.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [build_day, measure]}
    columns:
      - {name: build_day, data_type: date, description: The date in the build id.}
      - name: measure
        data_type: string
        description: "Which spinners count: any (`affected`), or those of `over one second`."
      - name: client_count
        data_type: bigint
        description: Distinct clients that sent a ping from that day's builds.
      - name: hit_count
        data_type: bigint
        description: Clients that saw a spinner of the measure's kind.
      - name: hit_share
        data_type: double
        description: The share of the day's clients that saw such a spinner, 0 to 1.
      - name: baseline_share
        data_type: double
        description: >
          The share of clients that saw such a spinner in the seven build days before, 0 to 1.
      - {name: z_score, data_type: double, description: "The rise in standard errors, by a G-test."}
      - name: lacks_histograms
        data_type: boolean
        description: Whether the day's pings lack histograms, so that its shares are too low to use.
      - name: is_regression
        data_type: boolean
        description: Whether `z_score` reaches `spinner_regression_z`.

unit_tests:
  - name: only_a_rise_beyond_chance_is_a_regression
    description: A doubled share among ten clients is chance, and a fall or the end of a gap is no rise.
    model: tab_spinner_regressions
    given:
      - {input: ref('int_spinners__gaps'), format: sql, rows: "select date '2024-02-29' as build_day"}
      - input: ref('tab_spinner_shares')
        format: csv
        rows: |
          build_day,band_from_ms,band_count,client_count
          2024-02-29,50,0,1000
          2024-03-01,50,200,1000
          2024-03-02,50,4,10
          2024-03-03,50,400,1000
          2024-03-04,50,10,1000
    expect:
      rows:
        - {build_day: 2024-02-29, is_regression: false}
        - {build_day: 2024-03-01, is_regression: false}
        - {build_day: 2024-03-02, is_regression: false}
        - {build_day: 2024-03-03, is_regression: true}
        - {build_day: 2024-03-04, is_regression: false}
