models:
  - name: int_pageviews__day_versions
    description: One row per day with data, which tells the daily aggregates what to rebuild.
    columns:
      - &day {name: day, description: "The day, in UTC."}
      - {name: missing_hour_count, description: Past hours with no row for any country.}
      - name: version
        description: A text that changes with the files that are counted for the day.

  - name: int_pageviews__counted_hours
    description: >
      The rows of `stg_pageviews__city_hours`, without copies and replaced files. A model that
      reads it twice needs `not_materialized()`, or DuckDB holds every row in memory.
    columns:
      - *day
      - {name: hour, description: "The hour of the day, 0 to 23; null in daily data."}
      - {name: country_code, description: The country's code. `NA` is Namibia.}
      - &subdivision
        name: subdivision
        description: The city's state or province, where the file names one.
      - {name: city, description: The city's name.}
      - {name: view_count, description: "Page views by users, without bots and spiders."}
      - {name: row_count, description: The number of input rows.}

  - name: int_pageviews__country_views
    description: >
      One row per country and day, with a null hour, and one more for each hour with rows.
      Incremental by day.
    columns:
      - *day
      - name: hour
        description: The hour of the day, 0 to 23; null on the row for the whole day.
      - &country_code {name: country_code, description: The country's code. `NA` is Namibia.}
      - &view_count
        name: view_count
        description: Page views by users, without bots and spiders.
      - {name: entropy, description: "The day's entropy over cities by views, in bits."}
      - name: row_entropy
        description: The day's entropy over city names by input rows, in bits.

  - name: int_pageviews__city_periods
    description: >
      One row per city and period with views. A period is a whole day, or four of its hours.
    columns:
      - *day
      - {name: first_hour, description: The hour at which the period begins.}
      - {name: hour_count, description: The period's length in hours; 24 for the whole day.}
      - *country_code
      - *subdivision
      - {name: city, description: The city's name.}
      - *view_count
      - name: view_share
        description: The city's share of its country's views in the period, 0 to 1.
