models:
  - name: int_pageviews__day_versions
    description: One row per day with data, which tells the daily aggregates what to rebuild.
    columns:
      - &day {name: day, description: "The day, in the files' time zone."}
      - {name: missing_hour_count, description: Past hours with no row for any country.}
      - {name: version, description: Changes with the files that are counted for the day.}

  - name: int_pageviews__counted_hours
    description: >
      The rows of `stg_pageviews__city_hours`, without copies and replaced files. A model that
      reads it twice needs `not_materialized()`, or DuckDB holds every row in memory.
    columns:
      - *day
      - {name: hour, description: 0 to 23; null in daily data.}
      - {name: country_code, description: The country.}
      - &subdivision {name: subdivision, description: Tells cities of one name apart; may be null.}
      - {name: city, description: The city's name.}
      - {name: view_count, description: Views by users.}
      - {name: row_count, description: The number of input rows.}

  - name: int_pageviews__country_views
    description: >
      One row per country and day, with a null hour, and one more for each hour with rows.
      Incremental by day.
    columns:
      - *day
      - {name: hour, description: 0 to 23; null on the row for the whole day.}
      - &country_code {name: country_code, description: The country.}
      - &view_count {name: view_count, description: Views by users.}
      - {name: entropy, description: "The day's entropy over cities by views, in bits."}
      - {name: row_entropy, description: "The same, by input rows and city names."}

  - name: int_pageviews__city_periods
    description: >
      One row per city and period with views. A period is a whole day, or four of its hours.
    columns:
      - *day
      - {name: first_hour, description: The hour at which the period begins.}
      - {name: hour_count, description: 24 for the whole day.}
      - *country_code
      - *subdivision
      - {name: city, description: The city's name.}
      - *view_count
      - {name: view_share, description: Its part of its country's views in the period.}
