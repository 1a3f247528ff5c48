models:
  - name: outage_signals
    description: >
      One row per day and country, with the range that its past led one to expect. During an outage
      the range stays as it was before it began.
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
      - name: status
        data_type: string
        description: >
          The day's verdict: `normal`, `outage`, `short history` or `no data`. The last also marks a
          country whose rows stop on the newest day, which is a blackout or a late file.
      - name: outage_kind
        data_type: string
        description: >
          What was dark that day: the country (`nationwide`), some `cities`, or some `hours`; null
          outside outages.
      - name: view_count
        data_type: bigint
        description: Page views by users, without bots and spiders.
      - name: expected_views
        data_type: double
        description: >
          The page views expected that day: those usual for its weekday, times `coverage`.
      - name: expected_views_low
        data_type: double
        description: The low end of the expected page views, three standard deviations down.
      - name: expected_views_high
        data_type: double
        description: The high end of the expected page views, three standard deviations up.
      - name: entropy
        data_type: double
        description: City entropy by views, in bits; null without views.
      - name: usual_entropy
        data_type: double
        description: The median city entropy of the three weeks before, in bits.
      - name: usual_entropy_low
        data_type: double
        description: The low end of the expected entropy in bits, three standard deviations down.
      - name: usual_entropy_high
        data_type: double
        description: The high end of the expected entropy in bits, three standard deviations up.
      - name: dark_hour_count
        data_type: bigint
        description: Hours in which the whole country's traffic had collapsed.
      - name: missing_hour_count
        data_type: bigint
        description: Past hours with no row for any country.
      - name: coverage
        data_type: double
        description: >
          The part of an ordinary day's views that could be expected. It is under 1 when hours are
          missing or most countries fell together.
      - name: history_days
        data_type: bigint
        description: Days with views in the eight weeks before.
