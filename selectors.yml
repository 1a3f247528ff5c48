# One source and all that is built from it: dbt build --selector ip_feed
selectors:
  - name: ip_feed
    definition: "@source:dumps.ip_feed"
  - name: pageviews
    definition: "@source:dumps.pageviews"
  - name: page_summaries
    definition: "@source:dumps.page_summaries"
  - name: telemetry
    definition: "@source:dumps.telemetry"
