models:
  - name: int_outages__outage_days
    description: >
      One row per country and day from an onset until the country, or its dark cities, came back.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - {name: onset_day, description: The earliest onset that still lasts.}
      - {name: first_low_day, description: The day on which views fell for that onset.}
      - {name: rule, description: The gravest rule of those that still last.}
      - name: usual_views
        description: The views of an ordinary day of this weekday before the onset.

unit_tests:
  - name: an_outage_lasts_until_recovery_and_the_newest_days_silence_starts_none
    model: int_outages__outage_days
    given:
      - {input: ref('int_outages__dark_cities'), rows: []}
      - {input: ref('int_outages__usual_cities'), rows: []}
      - input: ref('int_outages__onsets')
        rows:
          - {day: 2025-01-01, country_code: XA, rule: collapse, recent_views: 100, ends_early: true}
          - {day: 2025-01-04, country_code: XB, rule: collapse, recent_views: 100, ends_early: true}
      - input: ref('int_outages__country_days')
        rows:
          - {day: 2025-01-02, country_code: XA, coverage: 1}
          - {day: 2025-01-03, country_code: XA, coverage: 1}
          - {day: 2025-01-04, country_code: XA, coverage: 1}
      - input: ref('int_outages__usual_days')
        rows:
          - {day: 2025-01-02, country_code: XA, view_count: 60}
          - {day: 2025-01-03, country_code: XA, view_count: 80}
          - {day: 2025-01-04, country_code: XA, view_count: 60}
    expect:
      rows:
        - {country_code: XA, day: 2025-01-01}
        - {country_code: XA, day: 2025-01-02}
