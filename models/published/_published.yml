models:
  - name: published_ip_feed
    description: >
      Publishes the feed's marts for analysts. A day is written once, and `ip_records` reads the
      newest file of `ip_history`.

  - name: published_outages
    description: Publishes the outage marts for analysts.

  - name: published_references
    description: Publishes the wiki reference marts for analysts, the large ones a snapshot a file.

  - name: published_spinners
    description: Publishes the tab spinner marts for analysts.
