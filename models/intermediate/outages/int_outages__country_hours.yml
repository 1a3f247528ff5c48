models:
  - name: int_outages__country_hours
    description: One row per country and hour, on the days for which its data has hours.
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: hour, description: "The hour of the day, 0 to 23."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - name: view_count
        description: Views by users; null when no country has a row for the hour.
      - {name: usual_views, description: The views of this hour on an ordinary day of this weekday.}
      - name: expected_views
        description: >
          The hour's usual views, less a fall that most countries shared. Zero when data is missing.
