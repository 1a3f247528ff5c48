models:
  - name: outage_alarms
    description: One row per outage.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [country_code, first_day]}
    columns:
      - {name: country_code, data_type: string, description: The country's code. `NA` is Namibia.}
      - name: country_name
        data_type: string
        description: From the seed `countries`, or else the code.
      - {name: first_day, data_type: date, description: Decided by that day and earlier ones alone.}
      - name: last_day
        data_type: date
        description: Its last day, or the newest day while it lasts.
      - {name: is_ongoing, data_type: boolean, description: Whether it reaches the newest day.}
      - name: is_muted
        data_type: boolean
        description: Whether it overlaps a row of the seed `muted_outages`.
      - name: kind
        data_type: string
        description: >
          The gravest of its days: `nationwide`, `cities` or `hours`.
      - name: share_lost
        data_type: double
        description: The part of its days' expected views that was lost, 0 to 1.
      - name: entropy
        data_type: double
        description: On the day furthest from the usual; null in a total blackout.
      - {name: usual_entropy, data_type: double, description: The entropy before it began.}
      - name: dark_hour_count
        data_type: integer
        description: Hours in which the whole country's traffic had collapsed.
      - {name: dark_city_count, data_type: bigint, description: How many cities went dark.}
      - name: dark_cities
        data_type: string
        description: >
          Their names, largest first. Null when the whole country fell only for hours, or evenly.
      - {name: reason, data_type: string, description: "What happened, in a sentence."}
