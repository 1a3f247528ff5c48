models:
  - name: int_outages__onsets
    description: One row per country and day that is reason enough for an alarm, which is called an onset.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - name: rule
        description: The first rule that holds, of `collapse`, `cities`, `hours` and `weeks`.
      - name: first_low_day
        description: The first of the low days that the rule `weeks` judged; otherwise the day itself.
      - {name: recent_views, description: The level that the following days are compared with.}
      - {name: view_deviation, description: "The country's noise, as a fraction."}
      - name: ends_early
        description: >
          Whether it has no views in the day's last hour with data, or in all of a day without
          hours.
      - name: may_be_incomplete
        description: Whether nothing shows that a day without hours is whole.

unit_tests:
  - name: only_a_small_countrys_noise_excuses_a_collapse_and_no_holiday_lasts_ten_days
    model: int_outages__onsets
    given:
      - {input: ref('int_outages__changed_cities'), rows: []}
      - {input: ref('int_outages__dark_regions'), rows: []}
      - input: ref('int_outages__country_days')
        format: sql
        rows: |
          select
              date '2025-01-01' + range::integer as day, country_code, 1.0 as coverage,
              0.245 as collapse_level, true as has_hours, false as ends_early,
              0 as dark_hour_count, 0 as dark_hour_score
          from range(11), (values ('large'), ('small'), ('nine'), ('ten')) as given (country_code)
      - input: ref('int_outages__usual_days')
        format: sql
        rows: |
          select
              date '2025-01-01' + range::integer as day, country_code, 56 as history_days,
              usual_views, usual_views as recent_views, 0.5 as view_deviation,
              usual_views * if(range >= low_from, low_level, 1) as view_count
          from range(11), (
              values
              ('large', 9000, 10, 0.17), ('small', 900, 10, 0.17),
              ('nine', 9000, 2, 0.5), ('ten', 9000, 1, 0.5)
          ) as given (country_code, usual_views, low_from, low_level)
    expect:
      rows:
        - {country_code: large, day: 2025-01-11, rule: collapse, first_low_day: 2025-01-11}
        - {country_code: ten, day: 2025-01-11, rule: weeks, first_low_day: 2025-01-02}
