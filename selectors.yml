# One source and all that is built from it, with the marts that report on builds:
# dbt build --selector ip_feed
selectors:
  - name: ip_feed
    definition: {union: ["@source:dumps.ip_feed", "path:models/marts/status"]}
  - name: pageviews
    definition: {union: ["@source:dumps.pageviews", "path:models/marts/status"]}
  - name: page_summaries
    definition: {union: ["@source:dumps.page_summaries", "path:models/marts/status"]}
  - name: telemetry
    definition: {union: ["@source:dumps.telemetry", "path:models/marts/status"]}
