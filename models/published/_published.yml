models:
  - name: published_ip_feed
    description: >
      Publishes the feed's marts for analysts. A day is written once, and `ip_records` reads the
      newest file of `ip_history`.
