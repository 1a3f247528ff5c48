data_tests:
  - name: no_ongoing_outage
    description: Reports each ongoing outage that is not muted, at the severity `outage_severity`.
  - name: every_country_has_data
    description: Warns of a country whose newest rows are missing while the others' have come.
  - name: pageviews_can_be_judged
    description: Warns when hours are missing for every country, or the history is too short.
  - name: pageviews_are_counted_once
    description: >
      Warns when the newest files give a day both with and without hours, or hold negative counts.
