models:
  - name: tab_spinner_regression_events
    description: >
      One row per regression: a run of build days that `tab_spinner_regressions` flags, by either
      measure. A client counts once for each of these build days that it sent pings from.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [first_day]}
    columns:
      - name: first_day
        data_type: date
        description: The first flagged build day, and so the first build to bisect.
      - name: last_day
        data_type: date
        description: >
          The last flagged build day. The flags end with a fix, or within a week as the higher share
          becomes the baseline.
      - name: is_ongoing
        data_type: boolean
        description: Whether one of the two newest build days is flagged, so that the run may go on.
      - name: measure
        data_type: string
        description: >
          The measure that rose by the most standard errors, which the shares and counts are of:
          `affected` (any spinner) or `over one second`.
      - name: share_before
        data_type: double
        description: The share of clients with such a spinner in the seven build days before, 0 to 1.
      - name: share
        data_type: double
        description: The share of clients with such a spinner in the regression's builds, 0 to 1.
      - name: z_score
        data_type: double
        description: The largest rise of any of its build days, in standard errors.
      - {name: client_count, data_type: bigint, description: Clients on the regression's builds.}
      - name: affected_count
        data_type: bigint
        description: Clients on those builds that saw such a spinner.
      - name: extra_count
        data_type: bigint
        description: Affected clients beyond those that `share_before` would have given.
      - {name: channel, data_type: string, description: '{{ doc("spinners__channel") }}'}
      - {name: system, data_type: string, description: '{{ doc("spinners__system") }}'}

unit_tests:
  - name: flagged_days_of_both_measures_are_one_event_across_one_quiet_day
    model: tab_spinner_regression_events
    given:
      - input: ref('tab_spinner_severity')
        rows: [{build_day: 2024-03-01}, {build_day: 2024-03-06}]
      - input: ref('tab_spinner_regressions')
        format: sql
        rows: |
          select day::date as build_day, 100 as client_count, false as lacks_histograms,
              z_score > 3 as is_regression, *
          from (
              values
              ('2024-03-01', 'affected', 40, 0.2::double, 4.0::double),
              ('2024-03-01', 'over one second', 30, 0.1, 9),
              ('2024-03-02', 'over one second', 20, 0.15, 1),
              ('2024-03-03', 'over one second', 40, 0.2, 5),
              ('2024-03-04', 'over one second', 10, 0.2, 0),
              ('2024-03-05', 'over one second', 10, 0.2, 0),
              ('2024-03-06', 'affected', 50, 0.25, 6)
          ) as given (day, measure, hit_count, baseline_share, z_score)
    expect:
      format: csv
      rows: |
        first_day,last_day,is_ongoing,measure,share_before,share,affected_count,extra_count
        2024-03-01,2024-03-03,false,over one second,0.1,0.3,90,60
        2024-03-06,2024-03-06,true,affected,0.25,0.5,50,25
