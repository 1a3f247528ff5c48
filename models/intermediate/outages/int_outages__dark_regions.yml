models:
  - name: int_outages__dark_regions
    description: >
      One row per country and day on which cities went dark, and their traffic was lost rather than
      relabelled.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - name: dark_score
        description: The dark cities' shortfall over the day's periods, in standard deviations.

unit_tests:
  - name: traffic_that_turns_up_elsewhere_was_not_lost
    description: It may go to one city, or be spread so thinly that only the total shows it.
    model: int_outages__dark_regions
    given:
      - {input: ref('int_outages__day_versions'), rows: []}
      - {input: ref('int_outages__country_hours'), rows: []}
      - input: ref('int_outages__country_days')
        format: sql
        rows: |
          select date '2025-01-01' as day, 1.0 as coverage, false as has_hours, *
          from (values ('lost'), ('renamed'), ('spread')) as given (country_code)
      - input: ref('int_outages__usual_days')
        format: sql
        rows: |
          select date '2025-01-01' as day, 10000 as usual_views, 0.02 as view_deviation, *
          from (values ('lost', 8000), ('renamed', 8000), ('spread', 10000))
              as given (country_code, view_count)
      - input: ref('int_outages__changed_cities')
        format: sql
        rows: |
          select
              date '2025-01-01' as day, 0 as first_hour, 24 as hour_count,
              0 as earlier_lost_share, 9 as fall_score, *
          from (
              values
              ('lost', 'went dark', 0.2),
              ('renamed', 'went dark', 0.2),
              ('renamed', 'risen', -0.2),
              ('spread', 'went dark', 0.2)
          ) as given (country_code, change, lost_share)
    expect:
      rows:
        - {country_code: lost, dark_score: 9}
