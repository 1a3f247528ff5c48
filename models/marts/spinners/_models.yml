models:
  - name: tab_spinner_severity
    description: >
      One row per build day in the window. A client's severity is the highest bucket edge with a
      hit, over both histograms and all its pings from that day's builds.
    columns:
      - {name: build_day, description: The date in the build id.}
      - {name: client_count, description: Distinct clients that sent a ping from that day's builds.}
      - {name: v_0ms_to_49ms, description: Clients whose severity is 0 to 49 ms.}
      - {name: v_50ms_to_99ms, description: Clients whose severity is 50 to 99 ms.}
      - {name: v_100ms_to_199ms, description: Clients whose severity is 100 to 199 ms.}
      - {name: v_200ms_to_399ms, description: Clients whose severity is 200 to 399 ms.}
      - {name: v_400ms_to_799ms, description: Clients whose severity is 400 to 799 ms.}
      - {name: v_800ms_to_999ms, description: Clients whose severity is 800 to 999 ms.}
      - {name: v_1000ms_to_2296ms, description: Clients whose severity is 1000 to 2296 ms.}
      - {name: v_2297ms_to_5276ms, description: Clients whose severity is 2297 to 5276 ms.}
      - {name: v_5277ms_to_12123ms, description: Clients whose severity is 5277 to 12123 ms.}
      - {name: v_12124ms_to_27855ms, description: Clients whose severity is 12124 to 27855 ms.}
      - {name: v_27856ms_to_63999ms, description: Clients whose severity is 27856 to 63999 ms.}
      - {name: v_64000ms_or_higher, description: Clients whose severity is 64000 ms or more.}
      - {name: affected_count, description: "Clients that saw a spinner: the sum of the bands."}

  - name: tab_spinner_shares
    description: One row per build day and band, empty bands included.
    columns:
      - {name: build_day, description: The date in the build id.}
      - {name: band, description: The band in words.}
      - {name: band_from_ms, description: "Its lower edge, to sort by."}
      - {name: band_count, description: Clients in the band.}
      - {name: affected_count, description: "Clients that saw a spinner: the sum of the bands."}
      - {name: client_count, description: Distinct clients that sent a ping from that day's builds.}
      - {name: band_share, description: The band's share of all clients.}
      - {name: band_share_of_affected, description: Its share of the clients that saw a spinner.}
      - name: affected_share
        description: The share of all clients that saw one, the same in each row of a day.

  - name: tab_spinner_regressions
    description: One row per build day and measure, compared with the seven build days before it.
    columns:
      - {name: build_day, description: The date in the build id.}
      - {name: measure, description: "`affected` or `over one second`."}
      - {name: client_count, description: Distinct clients that sent a ping from that day's builds.}
      - {name: hit_count, description: Clients that the measure counts.}
      - {name: hit_share, description: Their share of all clients.}
      - {name: baseline_share, description: The same share over the earlier days together.}
      - {name: z_score, description: "The rise in standard errors, by a G-test."}
      - {name: is_regression, description: Whether `z_score` reaches `spinner_regression_z`.}

  - name: tab_spinner_data_quality
    description: One row per ping day, for the chosen channel and system and for the rest.
    columns:
      - name: ping_day
        description: The UTC day on which the ping was submitted or, failing that, created.
      - {name: is_selected, description: Whether these pings are of the chosen channel and system.}
      - {name: ping_count, description: Pings.}
      - {name: missing_client_id_count, description: "Pings with no client id, which are left out."}
      - name: malformed_histogram_count
        description: Pings with a malformed spinner histogram. Its sound buckets still count.
      - name: malformed_build_id_count
        description: Pings whose build id starts with no date, which are left out.
      - {name: future_build_count, description: Pings dated more than a day before their build.}
      - {name: after_window_count, description: Pings whose build day is after the window's end.}
