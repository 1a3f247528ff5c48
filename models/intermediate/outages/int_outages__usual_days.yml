models:
  - name: int_outages__usual_days
    description: One row per country and day with data, with what its own past leads one to expect.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - {name: history_days, description: Days with views in the eight weeks before.}
      - {name: view_count, description: "Page views by users, without bots and spiders."}
      - {name: recent_views, description: The median daily views of the three weeks before.}
      - name: pattern_views
        description: >
          A copy of `recent_views`, but null on a day too far above it to show a weekday's pattern.
      - name: weekday_level
        description: This weekday's usual views, as a part of `recent_views`.
      - name: quietest_level
        description: The quietest weekday's usual views, as a part of this one's.
      - {name: usual_views, description: The views of an ordinary whole day.}
      - name: view_deviation
        description: The usual error of `usual_views`, as a fraction and a standard deviation.
      - {name: entropy, description: "City entropy by views, in bits; null without views."}
      - name: usual_entropy
        description: The median city entropy of the three weeks before, in bits.
      - name: entropy_deviation
        description: The usual error of `usual_entropy`, as a standard deviation.

unit_tests:
  - name: a_day_with_no_data_is_no_part_of_a_baseline_but_a_dark_day_is
    model: int_outages__usual_days
    given:
      - input: ref('int_pageviews__country_views')
        rows:
          - {day: 2025-01-01, country_code: XA, view_count: 10}
          - {day: 2025-01-01, country_code: XB, view_count: 30, entropy: 0}
          - {day: 2025-01-02, country_code: XA, view_count: 10}
          - {day: 2025-01-05, country_code: XA, view_count: 10}
    expect:
      rows:
        - {day: 2025-01-01, country_code: XA, recent_views: null}
        - {day: 2025-01-02, country_code: XA, recent_views: 10}
        - {day: 2025-01-05, country_code: XA, recent_views: 10}
        - {day: 2025-01-01, country_code: XB, recent_views: null}
        - {day: 2025-01-02, country_code: XB, recent_views: 30}
        - {day: 2025-01-05, country_code: XB, recent_views: 15}
