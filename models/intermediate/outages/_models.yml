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
      - {name: city, description: The city.}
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
      - &entropy {name: entropy, description: "The day's entropy over cities by views, in bits."}
      - {name: row_entropy, description: "The same, by input rows."}

  - name: int_pageviews__city_days
    description: One row per city and day with views. Incremental by day.
    columns:
      - *day
      - *country_code
      - &city {name: city, description: The city.}
      - *view_count
      - {name: view_share, description: The city's part of its country's views.}
      - name: dark_part
        description: >
          The part of the day, weighted by the country's traffic, in which the city had under 30%
          of its share. Null for small cities and in daily data.

  - name: int_outages__day_versions
    description: One row per day with data, which tells the signals what to rebuild.
    columns:
      - *day
      - name: version
        description: Changes with the thresholds, and with this day or any of the 112 before it.

  - name: int_outages__country_days
    description: >
      One row per country and day with data, measured against the country's own past. Incremental
      by day.
    columns:
      - *day
      - *country_code
      - {name: history_days, description: Days with views in the eight weeks before.}
      - *view_count
      - &usual_views {name: usual_views, description: The views of an ordinary whole day.}
      - &view_deviation
        name: view_deviation
        description: "The usual error of `usual_views`, as a fraction and a standard deviation."
      - name: coverage
        description: >
          The part of `usual_views` that could be expected, given hours with no data and falls
          that most countries shared.
      - {name: has_hours, description: Whether the day was judged hour by hour.}
      - *entropy
      - &usual_entropy {name: usual_entropy, description: The median of the two weeks before.}
      - &entropy_deviation
        name: entropy_deviation
        description: "The usual error of `usual_entropy`, as a standard deviation."
      - {name: dark_hour_count, description: Hours in a run far below the hours around them.}
      - {name: dark_hour_score, description: "Their shortfall, in standard deviations."}

  - name: int_outages__dark_cities
    description: >
      One row per city and day on which it fell far below its usual views, whatever the cause.
      Incremental by day.
    columns:
      - *day
      - *country_code
      - *city
      - *view_count
      - *usual_views
      - {name: expected_views, description: "`usual_views`, scaled to the healthy cities' level."}
      - {name: deviation, description: "The city's day-to-day noise, as a fraction."}
      - name: darkness
        description: >
          `all day` or `for hours` when it fell further than the healthy cities, and otherwise
          `with the country`.
      - {name: was_dark, description: Whether it was as dark the day before.}
      - {name: is_recent, description: Whether it was healthy on one of the three days before.}
      - {name: country_expected_views, description: The country's views had no city gone dark.}
      - {name: risen_views, description: The gain of the country's cities that clearly rose.}
      - {name: surplus_views, description: The net gain of all its cities that are not dark.}
      - {name: surplus_deviation, description: The noise in `surplus_views`.}

  - name: int_outages__onsets
    description: >
      One row per country and day that is reason enough for an alarm, with the baselines that the
      days after it are held to.
    columns:
      - *day
      - *country_code
      - {name: kind, description: "`nationwide`, `cities` or `hours`: the first rule that fired."}
      - *usual_views
      - *view_deviation
      - *usual_entropy
      - *entropy_deviation
