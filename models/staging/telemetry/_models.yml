models:
  - name: stg_telemetry__pings
    description: One row per ping of a staged file, of every channel and system.
    columns:
      - name: source_file
        description: The file's path below its source's folder, less any packing.
      - name: client_id
        description: The client's UUID, or the md5 of an id that is not one. Never published.
      - {name: channel, description: The update channel.}
      - {name: os_name, description: "The system, such as `Windows_NT` or `Windows`."}
      - {name: build_day, description: "The date in the build id, or null if it is malformed."}
      - name: ping_day
        description: The UTC day on which the ping was submitted or, failing that, created.
      - name: severity_ms
        description: The highest bucket edge with a hit in either histogram, or null.
      - {name: has_malformed_histogram, description: Whether either spinner histogram is malformed.}
      - {name: ping_id, description: "The ping's own id, as `client_id` is kept."}
      - {name: has_histogram, description: Whether it has either spinner histogram.}
      - {name: has_long_histogram, description: "Whether it has the long one, as old Firefox did."}

unit_tests:
  - name: severity_is_the_highest_edge_with_a_hit
    description: Both histograms count, so does bucket 0, and a malformed bucket is left out.
    model: stg_telemetry__pings
    given:
      - {input: ref('stg_telemetry__files'), rows: []}
    overrides:
      macros:
        scanned_records: |
          select
              source_file,
              to_json({payload: {histograms: {
                  FX_TAB_SWITCH_SPINNER_VISIBLE_MS: short_histogram,
                  FX_TAB_SWITCH_SPINNER_VISIBLE_LONG_MS: long_histogram
              } } }) as record
          from (
              values
              ('both', '{"values": {"1000": 1}}', '{"values": {"2297": 1, "5277": 0}}'),
              ('bucket 0', '{"values": {"0": 2, "1": 0}}', null),
              ('no hit', '{"values": {"56": 0}}', null),
              ('negative', '{"values": {"56": 1, "115": -3}}', null)
          ) as given (source_file, short_histogram, long_histogram)
    expect:
      rows:
        - {source_file: both, severity_ms: 2297, has_malformed_histogram: false}
        - {source_file: bucket 0, severity_ms: 0, has_malformed_histogram: false}
        - {source_file: no hit, severity_ms: null, has_malformed_histogram: false}
        - {source_file: negative, severity_ms: 56, has_malformed_histogram: true}
