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
      - {name: ping_count, description: Pings.}
      - {name: missing_client_id_count, description: "Pings with no client id, which are left out."}
      - name: malformed_histogram_count
        description: Pings with a malformed spinner histogram. Its sound buckets still count.

  - name: int_spinners__versions
    description: >
      One row per build day, with a version made from those of its files and from the channel and
      system vars.
    columns:
      - {name: build_day, description: The date in the build id.}
      - {name: version, description: Changes whenever the partition must be built again.}

  - name: int_spinners__build_days
    description: >
      One row per build day of the chosen channel and system, in or out of the window.
    columns:
      - name: lowest_client_id
        description: With the highest, tells whether several days hold only one client.
      - {name: highest_client_id, description: See `lowest_client_id`.}
      - {name: is_from_the_future, description: Whether every ping is dated before its own build.}
      - {name: build_day, description: As in `tab_spinner_severity`.}
      - {name: client_count, description: As in `tab_spinner_severity`.}
      - {name: affected_count, description: As in `tab_spinner_severity`.}
      - {name: v_0ms_to_49ms, description: As in `tab_spinner_severity`.}
      - {name: v_50ms_to_99ms, description: As in `tab_spinner_severity`.}
      - {name: v_100ms_to_199ms, description: As in `tab_spinner_severity`.}
      - {name: v_200ms_to_399ms, description: As in `tab_spinner_severity`.}
      - {name: v_400ms_to_799ms, description: As in `tab_spinner_severity`.}
      - {name: v_800ms_to_999ms, description: As in `tab_spinner_severity`.}
      - {name: v_1000ms_to_2296ms, description: As in `tab_spinner_severity`.}
      - {name: v_2297ms_to_5276ms, description: As in `tab_spinner_severity`.}
      - {name: v_5277ms_to_12123ms, description: As in `tab_spinner_severity`.}
      - {name: v_12124ms_to_27855ms, description: As in `tab_spinner_severity`.}
      - {name: v_27856ms_to_63999ms, description: As in `tab_spinner_severity`.}
      - {name: v_64000ms_or_higher, description: As in `tab_spinner_severity`.}

  - name: int_spinners__window
    description: >
      One row: the build days that the marts show. It ends at the newest day that stray clients
      alone cannot explain.
    columns:
      - {name: first_day, description: The first build day shown.}
      - {name: last_day, description: "The last, or null without data."}
