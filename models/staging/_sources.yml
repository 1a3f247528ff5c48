sources:
  - name: dumps
    description: >
      The folders under `TIDELINE_DATA`. Each source is a listing with one row per file; the
      staging models read the files that are new. Freshness goes by the newest file that a source
      has ever had, and a source that has never had one passes.
    config:
      meta:
        external_location: "(select unnest(list_source_files('{identifier}'), recursive := true))"
      loaded_at_query: "{{ tideline.newest_data_at(source_node.identifier) }}"
      freshness:
        warn_after: {count: 36, period: hour}
        error_after: {count: 3, period: day}
    tables:
      - name: ip_feed
        description: Daily dumps of Spur's IP reputation feed, as JSON lines.
      - name: pageviews
        description: Wikimedia's hourly pageview counts by city, as Parquet, CSV or TSV.
      - name: page_summaries
        description: Monthly results of Wikimedia Deutschland's reference scraper.
        config:
          # A month between snapshots, and time for the dump and the scraper to run.
          freshness:
            warn_after: {count: 45, period: day}
            error_after: {count: 60, period: day}
      - name: telemetry
        description: Firefox main pings, raw or as exported from BigQuery.
