models:
  - name: outage_signals
    description: >
      One row per day and country, with the range that its past led one to expect. During an
      outage the range stays as it was before the onset.
    columns:
      - {name: day, description: "The day, in the files' time zone."}
      - &country_code {name: country_code, description: "The country's code. `NA` is Namibia."}
      - &country_name {name: country_name, description: "From the seed `countries`, or else the code."}
      - {name: status, description: "`normal`, `outage`, `short history` or `no data`."}
      - {name: outage_kind, description: "`nationwide`, `cities` or `hours`; null outside outages."}
      - {name: view_count, description: Views by users.}
      - {name: expected_views, description: The usual views times `coverage`.}
      - {name: expected_views_low, description: Three standard deviations below.}
      - {name: expected_views_high, description: Three standard deviations above.}
      - {name: entropy, description: "City entropy by views, in bits; null without views."}
      - {name: usual_entropy, description: Its median in the two weeks before.}
      - {name: usual_entropy_low, description: Three standard deviations below.}
      - {name: usual_entropy_high, description: Three standard deviations above.}
      - &dark_hour_count
        name: dark_hour_count
        description: Hours in which the whole country's traffic had collapsed.
      - {name: missing_hour_count, description: Past hours with no row for any country.}
      - name: coverage
        description: >
          The part of an ordinary day's views that could be expected: under 1 when hours are
          missing or most countries fell together.
      - {name: history_days, description: Days with views in the eight weeks before.}

  - name: outage_alarms
    description: One row per outage.
    columns:
      - *country_code
      - *country_name
      - {name: first_day, description: Decided by that day and earlier ones alone.}
      - {name: last_day, description: "Its last day, or the newest day while it lasts."}
      - {name: is_ongoing, description: Whether it reaches the newest day.}
      - {name: is_muted, description: Whether it overlaps a row of the seed `muted_outages`.}
      - {name: kind, description: "The gravest of its days: `nationwide`, `cities` or `hours`."}
      - {name: share_lost, description: "The part of its days' expected views that was lost, 0 to 1."}
      - {name: entropy, description: On the day furthest from the usual; null in a total blackout.}
      - {name: usual_entropy, description: The entropy before it began.}
      - *dark_hour_count
      - {name: dark_city_count, description: How many cities went dark.}
      - name: dark_cities
        description: "Their names, largest first. Null when the whole country fell for hours only."
      - {name: reason, description: "What happened, in a sentence."}
