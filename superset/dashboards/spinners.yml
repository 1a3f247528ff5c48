title: Tab spinners

colors:
  0-49 ms: "#dbe9f6"
  50-99 ms: "#bad6eb"
  100-199 ms: "#89bedc"
  200-399 ms: "#539ecd"
  400-799 ms: "#2b7bba"
  800-999 ms: "#0b559f"
  1000+ ms: "#9d4edd"
  1000-2296 ms: "#fee391"
  2297-5276 ms: "#fec44f"
  5277-12123 ms: "#fe9929"
  12124-27855 ms: "#ec7014"
  27856-63999 ms: "#b84203"
  64000+ ms: "#662506"
  Regression: "#e63946"
  Over one second: "#ec7014"
  Earlier builds: "#adb5bd"
  Clients: "#457b9d"

datasets:
  tab_spinner_days:
    description: tab_spinner_severity, with each day's regressions.
    sql: |
      select *
      from tab_spinner_severity
      inner join (
          select
              build_day,
              bool_or(is_regression) as has_regression,
              max(hit_share) filter (where measure = 'over one second') as long_share,
              max(baseline_share) filter (where measure = 'over one second') as long_baseline,
              bool_or(is_regression and measure = 'over one second') as has_long_regression
          from tab_spinner_regressions
          group by build_day
      ) using (build_day)
  tab_spinner_flagged_days:
    description: The rows of tab_spinner_regressions that are regressions.
    sql: select * from tab_spinner_regressions where is_regression

rows:
  - height: 56
    charts:
      - title: Share of clients by their longest spinner, per build day
        dataset: tab_spinner_days
        over_time:
          day: build_day
          bars: true
          format: .0%
          metrics:
            0-49 ms: sum(v_0ms_to_49ms) / sum(client_count)
            50-99 ms: sum(v_50ms_to_99ms) / sum(client_count)
            100-199 ms: sum(v_100ms_to_199ms) / sum(client_count)
            200-399 ms: sum(v_200ms_to_399ms) / sum(client_count)
            400-799 ms: sum(v_400ms_to_799ms) / sum(client_count)
            800-999 ms: sum(v_800ms_to_999ms) / sum(client_count)
            1000+ ms: sum(open_ended_count) / sum(client_count)
            1000-2296 ms: sum(v_1000ms_to_2296ms - open_ended_count) / sum(client_count)
            2297-5276 ms: sum(v_2297ms_to_5276ms) / sum(client_count)
            5277-12123 ms: sum(v_5277ms_to_12123ms) / sum(client_count)
            12124-27855 ms: sum(v_12124ms_to_27855ms) / sum(client_count)
            27856-63999 ms: sum(v_27856ms_to_63999ms) / sum(client_count)
            64000+ ms: sum(v_64000ms_or_higher) / sum(client_count)
          marks:
            Regression: max(case when has_regression then affected_count / client_count end)

  - height: 36
    charts:
      - title: Share of clients with a spinner of over one second
        dataset: tab_spinner_days
        over_time:
          day: build_day
          format: .1%
          metrics: {Over one second: max(long_share), Earlier builds: max(long_baseline)}
          marks:
            Regression: max(case when has_long_regression then long_share end)
      - title: Clients per build day
        dataset: tab_spinner_severity
        over_time: {day: build_day, bars: true, metrics: {Clients: sum(client_count)}}

  - height: 44
    charts:
      - title: Regressions
        dataset: tab_spinner_flagged_days
        table:
          columns:
            Build day: build_day
            Measure: measure
            Clients: client_count
            Share: hit_share
            Share in earlier builds: baseline_share
            Standard errors: z_score
          order: [build_day desc, measure]
          formats: {Share: .1%, Share in earlier builds: .1%, Standard errors: .1f}
