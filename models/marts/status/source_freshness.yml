models:
  - name: source_freshness
    description: >
      One row per source, with how far its tested data reaches. It holds no age, so that it goes
      stale by itself when builds stop.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [source_name]}
    columns:
      - {name: source_name, data_type: string, description: The source's folder.}
      - name: newest_day
        data_type: date
        description: The newest day in the source's data; null if it never had any.
      - name: newest_data_at
        data_type: timestamp
        description: The end of `newest_day`, or `checked_at` if that is earlier.
      - name: checked_at
        data_type: timestamp
        description: When the source was last built and passed its tests, in UTC.
      - {name: warn_after_hours, data_type: double, description: The age at which it is late.}
      - {name: error_after_hours, data_type: double, description: The age at which it is stale.}
