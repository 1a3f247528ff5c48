models:
  - name: stg_telemetry__pings
    description: One row per ping of a staged file, of every channel and system.
    columns:
      - name: source_file
        description: The file's path below its source's folder, without `.gz`.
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
