models:
  - name: outage_cities
    description: >
      One row per day and city that has views or usually has some, with its views against their usual
      level. It shows which cities an outage hit, and that a holiday lowered them all.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments:
            columns: [day, country_code, subdivision, city]
            partitions: [day]
          config:
            meta: {partition_by: day, versions: int_outages__dark_cities}
    columns:
      - {name: day, data_type: date, description: "The day of the views, in UTC."}
      - {name: country_code, data_type: string, description: The country's code. `NA` is Namibia.}
      - name: subdivision
        data_type: string
        description: The city's state or province; empty while the country's cities go by name alone.
      - name: city
        data_type: string
        description: The city's name, or `Unknown` for views that could not be placed.
      - {name: view_count, data_type: bigint, description: Page views by users in the city that day.}
      - name: usual_views
        data_type: double
        description: >
          The median of the city's daily views in the three weeks before the day or, during an outage,
          before views fell. Null for a city with no past.
      - name: went_dark
        data_type: boolean
        description: Whether the city went dark that day, and so is named in the outage's alarm.
      - name: month
        data_type: date
        description: The first of the day's month. The published copy has a file for each.

unit_tests:
  - name: a_dark_city_keeps_the_usual_views_of_the_onset
    description: Even when it has no rows any more, or when subdivisions begin.
    model: outage_cities
    given:
      - {input: ref('int_outages__dark_cities'), rows: []}
      - {input: ref('int_outages__country_days'), rows: [{day: 2025-02-01}]}
      - input: ref('int_outages__outage_days')
        rows: [{day: 2025-02-01, first_low_day: 2025-01-01, country_code: XA}]
      - input: ref('int_outages__usual_cities')
        format: sql
        rows: |
          select 24 as hour_count, 'XA' as country_code, *
          from (
              values
              (date '2025-01-01', '', 'Port', 0, 90.0::double),
              (date '2025-01-01', '', 'Lake', 5, 50),
              (date '2025-02-01', 'North', 'Lake', 4, 5)
          ) as given (day, subdivision, city, view_count, usual_views)
    expect:
      rows:
        - {day: 2025-01-01, city: Port, view_count: 0, usual_views: 90}
        - {day: 2025-01-01, city: Lake, view_count: 5, usual_views: 50}
        - {day: 2025-02-01, city: Port, view_count: 0, usual_views: 90}
        - {day: 2025-02-01, city: Lake, view_count: 4, usual_views: 50}
