seeds:
  - name: countries
    description: English names for ISO 3166-1 codes, as in Debian's iso-codes, and XK for Kosovo.
    config:
      column_types: {country_code: string, country_name: string}
    columns:
      - {name: country_code, description: Two capital letters. `NA` is Namibia.}
      - {name: country_name, description: The name that alarms and charts show.}

  - name: muted_outages
    description: >
      Known events. An alarm that overlaps a row stays in `outage_alarms`, with `is_muted`, and no
      longer warns.
    config:
      column_types: {country_code: string, first_day: date, last_day: date, note: string}
    columns:
      - {name: country_code, description: The country to mute.}
      - {name: first_day, description: "The first muted day, as 2025-01-31; empty for no start."}
      - {name: last_day, description: The last muted day; empty for no end.}
      - {name: note, description: "Why, for whoever reads the file next."}
