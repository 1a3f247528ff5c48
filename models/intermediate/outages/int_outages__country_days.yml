models:
  - name: int_outages__country_days
    description: >
      One row per country and day with data, with how whole its data is and its dark hours.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - name: coverage
        description: >
          The part of an ordinary day's views that could be expected. It is under 1 when hours are
          missing or most countries fell together.
      - name: collapse_level
        description: The part of its expected views under which no holiday explains the day.
      - {name: has_hours, description: Whether the day was judged hour by hour.}
      - name: ends_early
        description: >
          Whether it has no views in the day's last hour with data, or in all of a day without
          hours.
      - name: dark_hour_count
        description: Hours in a run far below the hours around them, or below any holiday.
      - {name: dark_hour_score, description: "The dark hours' shortfall, in standard deviations."}

unit_tests:
  - name: a_dip_is_dark_but_a_holidays_first_hours_and_a_single_hour_are_not
    model: int_outages__country_days
    given:
      - input: ref('int_outages__usual_days')
        rows:
          - {day: 2025-01-01, country_code: dip}
          - {day: 2025-01-01, country_code: holiday}
          - {day: 2025-01-01, country_code: single}
      - input: ref('int_outages__country_hours')
        format: sql
        rows: |
          select date '2025-01-01' as day, *, 100 as usual_views, 100 as expected_views
          from (
              values
              ('dip', 0, 100), ('dip', 1, 40), ('dip', 2, 40), ('dip', 3, 100),
              ('holiday', 0, 100), ('holiday', 1, 40), ('holiday', 2, 40), ('holiday', 3, 40),
              ('single', 0, 100), ('single', 1, 0), ('single', 2, 100), ('single', 3, 100)
          ) as given (country_code, hour, view_count)
    expect:
      rows:
        - {country_code: dip, dark_hour_count: 2}
        - {country_code: holiday, dark_hour_count: 0}
        - {country_code: single, dark_hour_count: 0}
