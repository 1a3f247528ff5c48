models:
  - name: int_outages__changed_cities
    description: >
      One row per city and period in which it moved far from what its country's healthy cities did.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: first_hour, description: The hour at which the period begins.}
      - {name: hour_count, description: The period's length in hours; 24 for the whole day.}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - name: subdivision
        description: >
          The city's state or province; empty while the country's cities go by name alone.
      - {name: city, description: The city's name.}
      - name: lost_share
        description: The views that it lost, as a part of its country's. A gain is negative.
      - name: earlier_lost_share
        description: The city's `lost_share` two days before, which is no longer news.
      - name: fall_score
        description: The city's shortfall in the period, in standard deviations.
      - name: change
        description: >
          How the city moved: `went dark`, `lost a bot`, `appeared`, `risen`, or else `fallen`.

unit_tests:
  - name: a_city_is_dark_against_the_others_unless_it_only_lost_a_bot
    description: On this holiday the healthy cities keep half. Unknown is never dark.
    model: int_outages__changed_cities
    given:
      - input: ref('int_pageviews__city_periods')
        rows:
          - {day: 2025-01-01, first_hour: 0, hour_count: 24, country_code: XA, city: Bot, view_count: 1000}
      - input: ref('int_outages__usual_cities')
        format: sql
        rows: |
          select
              0 as first_hour, 24 as hour_count, 'XA' as country_code, '' as subdivision,
              0.05 as deviation, *
          from (
              values
              (date '2025-02-01', 'Bot', 500, 9000),
              (date '2025-02-01', 'Capital', 4500, 9000),
              (date '2025-02-01', 'Devout', 2700, 9000),
              (date '2025-02-01', 'Port', 900, 9000),
              (date '2025-02-01', 'Unknown', 0, 9000),
              (date '2025-02-01', 'Renamed', 4500, 0)
          ) as given (day, city, view_count, usual_views)
    expect:
      rows:
        - {city: Bot, change: lost a bot}
        - {city: Devout, change: fallen}
        - {city: Port, change: went dark}
        - {city: Unknown, change: fallen}
        - {city: Renamed, change: appeared}
