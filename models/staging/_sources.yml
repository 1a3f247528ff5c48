sources:
  - name: dumps
    description: >
      The folders under `TIDELINE_DATA`. Each source is a listing with one row per file; the
      staging models read the files that are new.
    config:
      meta:
        external_location: "(select unnest(list_source_files('{identifier}'), recursive := true))"
    tables:
      - name: ip_feed
        description: Daily dumps of Spur's IP reputation feed, as JSON lines.
      - name: pageviews
        description: Wikimedia's hourly pageview counts by city, as Parquet, CSV or TSV.
      - name: page_summaries
        description: Monthly results of Wikimedia Deutschland's reference scraper.
      - name: telemetry
        description: Firefox main pings, raw or as exported from BigQuery.
