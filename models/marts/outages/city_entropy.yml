models:
  - name: city_entropy
    description: >
      One row per day and country, for every day from the first to the newest and every country ever
      seen. A day with no rows has zero views and zero entropy.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [day, country_code]}
    columns:
      - {name: day, data_type: date, description: "The day, in UTC."}
      - {name: country_code, data_type: string, description: The country's code. `NA` is Namibia.}
      - name: country_name
        data_type: string
        description: The country's English name from the seed `countries`, or else its code.
      - name: entropy
        data_type: double
        description: Shannon entropy over cities, in bits, weighted by views.
      - name: row_entropy
        data_type: double
        description: >
          Shannon entropy over cities in bits, as Wikimedia measures it: weighted by input rows, and
          going by a city's name alone.
      - name: view_count
        data_type: bigint
        description: Page views by users, without bots and spiders.

unit_tests:
  - name: a_day_with_no_rows_has_zero_views
    model: city_entropy
    given:
      - {input: ref('countries'), rows: []}
      - input: ref('int_pageviews__country_views')
        rows:
          - {day: 2025-01-01, country_code: XA, view_count: 5, entropy: 1}
          - {day: 2025-01-03, country_code: XA, view_count: 7, entropy: 2}
    expect:
      rows:
        - {day: 2025-01-01, view_count: 5, entropy: 1}
        - {day: 2025-01-02, view_count: 0, entropy: 0}
        - {day: 2025-01-03, view_count: 7, entropy: 2}
