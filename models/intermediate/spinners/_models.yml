models:
  - name: int_spinners__file_contents
    description: >
      One row per file, channel, system, build day and ping day, so that no later model has to scan
      old pings to learn what a file holds.
    columns:
      - name: source_file
        description: The file's path below its source's folder, without `.gz`.
      - {name: channel, description: The update channel.}
      - {name: os_name, description: "The system, such as `Windows_NT` or `Windows`."}
      - {name: build_day, description: "The date in the build id, or null if it is malformed."}
      - name: ping_day
        description: The UTC day on which the ping was submitted or, failing that, created.
      - {name: ping_count, description: The number of pings.}
      - {name: missing_client_id_count, description: "Pings with no client id, which are left out."}
      - name: malformed_histogram_count
        description: Pings with a malformed spinner histogram. Its sound buckets still count.
      - {name: histogram_count, description: Pings with a spinner histogram.}

  - name: int_spinners__counted_contents
    description: >
      The rows of `int_spinners__file_contents` without copies and replaced files, each with its
      file's `version` and whether it `is_selected` by the channel and system vars.

  - name: int_spinners__shared_days
    description: One row per ping day that several counted files hold, with a version from theirs.
    columns:
      - {name: day_key, description: "The ping day, or 1970-01-01 for pings that have none."}
      - name: version
        description: A text that changes whenever the partition must be built again.

  - name: int_spinners__repeated_pings
    description: >
      The pings that another counted file holds too, by their id. One row per ping day, channel,
      system and build day, with what `int_spinners__file_contents` counts too often.
    columns:
      - {name: day_key, description: "The ping day, or 1970-01-01 for pings that have none."}
      - name: ping_day
        description: The UTC day on which the ping was submitted or, failing that, created.
      - {name: channel, description: The update channel.}
      - {name: os_name, description: "The system, such as `Windows_NT` or `Windows`."}
      - {name: build_day, description: "The date in the build id, or null if it is malformed."}
      - {name: ping_count, description: The number of repeats.}
      - {name: missing_client_id_count, description: Repeats with no client id.}
      - {name: malformed_histogram_count, description: Repeats with a malformed spinner histogram.}

  - name: int_spinners__gaps
    description: One row per build day whose pings lack their spinner histograms, wholly or in part.
    columns:
      - {name: build_day, description: The date in the build id.}

  - name: int_spinners__versions
    description: >
      One row per build day, with a version made from those of its files and from the channel and
      system vars.
    columns:
      - {name: build_day, description: The date in the build id.}
      - name: version
        description: A text that changes whenever the partition must be built again.

  - name: int_spinners__build_days
    description: >
      One row per build day of the chosen channel and system, in or out of the window.
    columns:
      - name: lowest_client_id
        description: >
          The day's lowest client id. With the highest, it tells whether several days hold only one
          client.
      - {name: highest_client_id, description: The day's highest client id.}
      - {name: is_from_the_future, description: Whether every ping is dated before its own build.}
      - {name: build_day, description: The date in the build id.}
      - {name: client_count, description: Distinct clients that sent a ping from that day's builds.}
      - {name: affected_count, description: "Clients that saw a spinner: the sum of the bands."}
      - name: open_ended_count
        description: >
          The clients in `v_1000ms_to_2296ms` that sent no long histogram, as current Firefox does
          not. Their spinner took a second or more, and may have been much longer.
      - {name: v_0ms_to_49ms, description: Clients whose longest spinner was 0 to 49 ms.}
      - {name: v_50ms_to_99ms, description: Clients whose longest spinner was 50 to 99 ms.}
      - {name: v_100ms_to_199ms, description: Clients whose longest spinner was 100 to 199 ms.}
      - {name: v_200ms_to_399ms, description: Clients whose longest spinner was 200 to 399 ms.}
      - {name: v_400ms_to_799ms, description: Clients whose longest spinner was 400 to 799 ms.}
      - {name: v_800ms_to_999ms, description: Clients whose longest spinner was 800 to 999 ms.}
      - name: v_1000ms_to_2296ms
        description: >
          Clients whose longest spinner was 1000 to 2296 ms, and those of `open_ended_count`.
      - {name: v_2297ms_to_5276ms, description: Clients whose longest spinner was 2297 to 5276 ms.}
      - name: v_5277ms_to_12123ms
        description: Clients whose longest spinner was 5277 to 12123 ms.
      - name: v_12124ms_to_27855ms
        description: Clients whose longest spinner was 12124 to 27855 ms.
      - name: v_27856ms_to_63999ms
        description: Clients whose longest spinner was 27856 to 63999 ms.
      - name: v_64000ms_or_higher
        description: Clients whose longest spinner was 64000 ms or more.

  - name: int_spinners__window
    description: >
      One row: the build days that the marts show. It ends at the newest day that stray clients
      alone cannot explain.
    columns:
      - {name: first_day, description: The first build day shown.}
      - {name: last_day, description: "The last, or null without data."}

unit_tests:
  - name: a_client_counts_once_a_day_at_its_worst
    description: A client with no hit counts only as a client. Other channels and systems do not count.
    model: int_spinners__build_days
    given:
      - {input: ref('int_spinners__versions'), rows: []}
      - {input: ref('int_spinners__counted_files'), rows: []}
      - input: ref('stg_telemetry__pings')
        format: csv
        rows: |
          client_id,build_day,channel,os_name,severity_ms
          00000000-0000-0000-0000-000000000001,2024-03-01,nightly,Windows_NT,56
          00000000-0000-0000-0000-000000000001,2024-03-01,nightly,Windows,237
          00000000-0000-0000-0000-000000000002,2024-03-01,nightly,Windows,
          00000000-0000-0000-0000-000000000003,2024-03-01,beta,Windows,56
          00000000-0000-0000-0000-000000000004,2024-03-01,nightly,Darwin,56
          ,2024-03-01,nightly,Windows,56
    overrides:
      vars: {spinner_channel: nightly, spinner_system: Windows}
    expect:
      rows:
        - {client_count: 2, affected_count: 1, v_50ms_to_99ms: 0, v_200ms_to_399ms: 1}

  - name: a_day_lacks_histograms_only_if_enough_were_expected
    description: The build of the 4th has a tenth of its pings on a ping day that has none.
    model: int_spinners__gaps
    given:
      - input: ref('int_spinners__counted_contents')
        format: sql
        rows: |
          select date '2024-03-01' + build as build_day, date '2024-03-01' + ping as ping_day,
              ping_count, histogram_count, true as is_selected
          from (
              values (0, 0, 1000, 200), (1, 1, 5, 0), (2, 2, 100, 0), (3, 3, 900, 180), (3, 4, 100, 0)
          ) as given (build, ping, ping_count, histogram_count)
    expect:
      rows:
        - {build_day: 2024-03-03}
        - {build_day: 2024-03-04}

  - name: a_stray_client_does_not_move_the_window
    description: One client on the next day is a new build. One client years ahead is a wrong clock.
    model: int_spinners__window
    given:
      - input: ref('int_spinners__build_days')
        format: sql
        rows: |
          select *, false as is_from_the_future
          from (
              values
              (date '2024-03-01', 100, 'a', 'z'),
              (date '2024-03-02', 1, 'a', 'a'),
              (date '2099-01-01', 1, 'a', 'a')
          ) as given (build_day, client_count, lowest_client_id, highest_client_id)
    expect:
      rows:
        - {last_day: 2024-03-02}
