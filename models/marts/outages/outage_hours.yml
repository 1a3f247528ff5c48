models:
  - name: outage_hours
    description: >
      One row per country and hour, from the day before each outage to the day after it, and for its
      alarm's first week at most.
      It shows when a shutdown began and ended. Daily data gives no rows.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [day, hour, country_code, first_day]}
    columns:
      - {name: day, data_type: date, description: "The day of the views, in UTC."}
      - {name: hour, data_type: integer, description: "The hour of the day in UTC, 0 to 23."}
      - {name: country_code, data_type: string, description: The country's code. `NA` is Namibia.}
      - name: first_day
        data_type: date
        description: The alarm's first day, which with the country is its key in `outage_alarms`.
      - name: view_count
        data_type: bigint
        description: Page views by users in the hour; null when no country has a row for it.
      - name: expected_views
        data_type: double
        description: >
          This hour's usual part of the day's `expected_views` in `outage_signals`. A day's hours add up
          to that.
