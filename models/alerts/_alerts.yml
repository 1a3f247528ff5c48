models:
  - name: ip_feed_alerts
    description: Dumps of the feed that are missing, or that repeat the one before.

  - name: pageviews_alerts
    description: Outages that are not muted, and pageviews that are missing or in doubt.

  - name: page_summaries_alerts
    description: Wikis whose counts changed too much, unknown fields, and files that are overdue.

  - name: telemetry_alerts
    description: Spinner regressions, and pings that are missing or unusable.
