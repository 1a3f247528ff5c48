models:
  - name: outage_alarms
    description: One row per internet outage, from its first day to its last, with what went dark.
    config: {contract: {enforced: true}}
    data_tests:
      - has_grain:
          arguments: {columns: [country_code, first_day]}
    columns:
      - {name: country_code, data_type: string, description: The country's code. `NA` is Namibia.}
      - name: country_name
        data_type: string
        description: The country's English name from the seed `countries`, or else its code.
      - name: first_low_day
        data_type: date
        description: >
          The day on which views fell. It is before `first_day` when a fall in all cities alike had to outlast a
          holiday to raise the alarm.
      - name: first_day
        data_type: date
        description: The day on which the alarm began. Data for later days never moves it.
      - name: last_day
        data_type: date
        description: The outage's last day, or the newest day while it lasts.
      - name: is_ongoing
        data_type: boolean
        description: >
          Whether the outage reaches the newest data. A shutdown of hours is over once the newest
          three hours are normal.
      - name: is_muted
        data_type: boolean
        description: Whether the outage overlaps a row of the seed `muted_outages`.
      - name: kind
        data_type: string
        description: >
          What went dark on the outage's gravest day: the country (`nationwide`), some `cities`, or
          some `hours`.
      - name: share_lost
        data_type: double
        description: >
          The share of the country's expected views that was lost during the alarm, 0 to 1.
      - name: entropy
        data_type: double
        description: >
          City entropy in bits, on the outage's day furthest from the usual; null in a total
          blackout.
      - name: usual_entropy
        data_type: double
        description: The usual city entropy before the outage began, in bits.
      - name: dark_hour_count
        data_type: integer
        description: Hours in which the whole country's traffic had collapsed.
      - {name: dark_city_count, data_type: bigint, description: How many cities went dark.}
      - name: dark_cities
        data_type: string
        description: >
          The names of the cities that went dark, largest first. Null when the whole country fell
          only for hours, or evenly.
      - name: cities_set_aside
        data_type: string
        description: >
          Other cities that had no views on any day of the alarm, largest first, each with the reason
          why it does not count as dark. Those that usually have under 30 views a day are left out.
      - {name: reason, data_type: string, description: "What happened, in words."}
