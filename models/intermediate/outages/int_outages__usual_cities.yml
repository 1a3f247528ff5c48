models:
  - name: int_outages__usual_cities
    description: >
      One row per city and period, with what its own past leads one to expect. A period is a whole
      day, or for a large city four of its hours too.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: first_hour, description: The hour at which the period begins.}
      - {name: hour_count, description: The period's length in hours; 24 for the whole day.}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - name: subdivision
        description: >
          The city's state or province; empty while the country's cities go by name alone.
      - {name: city, description: The city's name.}
      - {name: view_count, description: "Page views by users, without bots and spiders."}
      - name: usual_views
        description: The city's median views in this period, over the three weeks before.
      - name: deviation
        description: >
          The city's day-to-day noise against the other cities, as a fraction and a standard
          deviation.

unit_tests:
  - name: a_city_keeps_its_past_when_subdivisions_begin
    model: int_outages__usual_cities
    given:
      - input: ref('int_pageviews__city_periods')
        format: sql
        rows: |
          select 0 as first_hour, 24 as hour_count, 'US' as country_code, 'Portland' as city, *
          from (
              values
              (date '2025-01-01', null, 30, 1),
              (date '2025-01-02', 'Maine', 10, 1 / 3),
              (date '2025-01-02', 'Oregon', 20, 2 / 3)
          ) as given (day, subdivision, view_count, view_share)
    expect:
      rows:
        - {day: 2025-01-01, subdivision: "", view_count: 30, usual_views: null}
        - {day: 2025-01-02, subdivision: "", view_count: 30, usual_views: 30}
