unit_tests:
  - name: entropy_is_over_a_days_cities
    description: A city's hours are added up first, and rows with no hour count only in the day.
    model: int_pageviews__country_views
    given:
      - {input: ref('int_pageviews__day_versions'), rows: []}
      - input: ref('int_pageviews__counted_hours')
        rows:
          - {day: 2025-01-01, country_code: XA, city: One, hour: 0, view_count: 1, row_count: 1}
          - {day: 2025-01-01, country_code: XA, city: One, hour: 1, view_count: 3, row_count: 1}
          - {day: 2025-01-01, country_code: XA, city: Two, hour: null, view_count: 4, row_count: 0}
    expect:
      rows:
        - {hour: null, view_count: 8, entropy: 1, row_entropy: 0}
        - {hour: 0, view_count: 1, entropy: null, row_entropy: null}
        - {hour: 1, view_count: 3, entropy: null, row_entropy: null}

  - name: a_subdivision_tells_cities_apart_but_leaves_wikimedias_measure_alone
    model: int_pageviews__country_views
    given:
      - {input: ref('int_pageviews__day_versions'), rows: []}
      - input: ref('int_pageviews__counted_hours')
        rows:
          - {day: 2025-01-01, country_code: US, subdivision: Maine, city: Portland, view_count: 4, row_count: 1}
          - {day: 2025-01-01, country_code: US, subdivision: Oregon, city: Portland, view_count: 4, row_count: 1}
    expect:
      rows:
        - {view_count: 8, entropy: 1, row_entropy: 0}

  - name: no_hour_is_missing_before_the_data_begins_or_after_it_ends
    model: int_pageviews__day_versions
    given:
      - input: ref('stg_pageviews__file_hours')
        rows:
          - {day: 2025-01-01, hour: 23, is_counted: true}
          - {day: 2025-01-02, hour: 0, is_counted: true}
          - {day: 2025-01-02, hour: 2, is_counted: true}
    expect:
      rows:
        - {day: 2025-01-01, missing_hour_count: 0}
        - {day: 2025-01-02, missing_hour_count: 1}
