title: Tab spinners

colors:
  0-49 ms: "#a3cbe8"
  50-99 ms: "#82b6e0"
  100-199 ms: "#62a0d8"
  200-399 ms: "#4a8bd0"
  400-799 ms: "#3876c8"
  800-999 ms: "#4662d7"
  1000+ ms: "#9d4edd"
  1000-2296 ms: "#f2c14e"
  2297-5276 ms: "#f7a23b"
  5277-12123 ms: "#f57f2a"
  12124-27855 ms: "#ec5a24"
  27856-63999 ms: "#d92b2b"
  64000+ ms: "#e0218a"
  Regression begins: "#2a9d8f"
  Histograms missing: "#8d99ae"
  Over one second: "#f57f2a"
  Earlier builds: "#8d99ae"
  Clients: "#1f77b4"

datasets:
  tab_spinner_days:
    description: tab_spinner_severity, with each day's baselines and whether a regression began.
    sql: |
      select *, build_day in (select first_day from tab_spinner_regression_events) as is_onset
      from tab_spinner_severity
      inner join (
          select
              build_day,
              bool_or(lacks_histograms) as lacks_histograms,
              max(hit_share) filter (where measure = 'over one second') as long_share,
              max(baseline_share) filter (where measure = 'over one second') as long_baseline
          from tab_spinner_regressions
          group by build_day
      ) using (build_day)
  tab_spinner_events:
    description: tab_spinner_regression_events, with the share in the week of builds after each.
    sql: |
      select
          *,
          (
              select sum(hit_count) / sum(days.client_count) from tab_spinner_regressions as days
              where
                  days.measure = events.measure and not lacks_histograms
                  and build_day between last_day + 1 and last_day + 7
          ) as share_after
      from tab_spinner_regression_events as events
  tab_spinner_coverage:
    description: The channels, systems and build days that tab_spinner_severity covers.
    sql: |
      select
          channel,
          system,
          min(build_day) as first_day,
          max(build_day) as last_day,
          max_by(client_count, build_day) as newest_count
      from tab_spinner_severity
      group by channel, system

rows:
  - height: 17
    charts:
      - title: What these charts cover
        description: The vars spinner_channel, spinner_system and spinner_window_days choose this.
        dataset: tab_spinner_coverage
        table:
          columns:
            Channel: channel
            System: system
            First build day: first_day
            Newest build day: last_day
            Clients on the newest: newest_count
          order: [channel]

  - height: 28
    charts:
      - title: Regressions
        description: >
          A row for each run of builds in which the share of clients with a spinner rose beyond chance,
          the newest first. A client counts once for each build day. A rise that lasts is no longer
          flagged after a week, so see whether the share in the week after came down.
        dataset: tab_spinner_events
        table:
          columns:
            First build: first_day
            Last flagged: last_day
            State: if(is_ongoing, 'still flagged', 'no longer flagged')
            Spinner: if(measure = 'affected', 'any', measure)
            Share before: share_before
            Share during: share
            Share after: share_after
            Rise in points: 100 * (share - share_before)
            Clients affected: affected_count
            More than usual: extra_count
            Covers: channel || ' on ' || system
          order: [first_day desc]
          formats: {Share before: .1%, Share during: .1%, Share after: .1%, Rise in points: +.1f}

  - height: 60
    charts:
      - title: Share of clients by their longest spinner, per build day
        description: >
          Each client counts once, at its longest spinner. 1000+ ms is a second or more, from a Firefox
          that does not say how much more. Where histograms are missing, the share is too low.
        dataset: tab_spinner_days
        over_time:
          day: build_day
          bars: true
          format: .1~%
          unit: Share of clients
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
            Regression begins: max(affected_count / client_count) filter (where is_onset)
            Histograms missing: max(affected_count / client_count) filter (where lacks_histograms)

  - height: 44
    charts:
      - title: Share of clients with a spinner of over one second
        description: Each build day against the seven before it, taken together.
        dataset: tab_spinner_days
        width: 7
        over_time:
          day: build_day
          format: .1~%
          unit: Share of clients
          metrics: {Over one second: max(long_share), Earlier builds: max(long_baseline)}
          marks:
            Regression begins: max(long_share) filter (where is_onset)
            Histograms missing: max(long_share) filter (where lacks_histograms)
      - title: Clients per build day
        description: Distinct clients that sent a ping. The newest builds are still gaining them.
        dataset: tab_spinner_days
        width: 5
        over_time: {day: build_day, bars: true, unit: Clients, metrics: {Clients: sum(client_count)}}
