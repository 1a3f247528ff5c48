models:
  - name: stg_pageviews__city_hours
    description: >
      One row per file, hour and city, from the rows of users in a known country. A file is read
      once, and its rows stay when it is deleted. Copies are staged too: count only the hours that
      `stg_pageviews__file_hours` marks as counted.
    columns:
      - &source_file {name: source_file, description: "The file, below `pageviews/`."}
      - &day
        name: day
        description: The day of the views, from the file's columns or else its folders.
      - &hour {name: hour, description: "The hour of the day, 0 to 23; null in daily data."}
      - {name: country_code, description: "The country's code, in capitals."}
      - {name: subdivision, description: "The city's state or province, where the file names one."}
      - {name: city, description: The city's name; `Unknown` where the file has none.}
      - {name: view_count, description: "The sum of `view_count`, or the rows where a file lacks it."}
      - {name: row_count, description: The number of input rows.}
      - &has_negative_count
        name: has_negative_count
        description: Whether a negative count, such as -1 for no value, was read as zero.
      - &load_number
        name: load_number
        description: Rises with each build that stages files, so that a scan can skip older rows.

  - name: stg_pageviews__file_hours
    description: >
      One row per file and hour, which says whether that hour of that file is counted. This depends
      on the order of arrival, so it is kept and never rebuilt. A file with no usable row has one
      row with a null day.
    columns:
      - *source_file
      - {name: version, description: The version of the file that was staged.}
      - *day
      - *hour
      - name: fingerprint
        description: A hash of the hour's rows, equal for equal content in any format or row order.
      - {name: view_count, description: The file's views in this hour.}
      - *has_negative_count
      - *load_number
      - name: arrival
        description: >
          The file's place in the order of arrival. It rises with each build that finds new or
          returned files.
      - name: overlap
        description: "`replaced` or `added` when the newest files cover the same cities and hour."
      - {name: is_replaced, description: "The file was deleted, and another took its place."}
      - {name: is_counted, description: Whether the marts include these rows.}
      - {name: replaced_by, description: The file that corrected these rows.}

unit_tests:
  - name: only_users_in_a_known_country_count
    description: A blank city is `Unknown`, `NA` is Namibia, and a negative count is zero.
    model: stg_pageviews__city_hours
    given:
      - {input: ref('stg_pageviews__files'), rows: []}
    overrides:
      macros:
        file_rows: (select 'a.csv' as source_file, 'pageviews' as folder, 'a.csv' as file_name)
        read_pageviews: |
          select 1 as file_number, 2025 as year, 1 as month, 1 as day, 0 as hour, '' as subdivision, *
          from (
              values
              ('user', 'NA', 'Windhoek', 5),
              ('User', 'na', 'Windhoek ', -1),
              ('user', 'NA', '', 2),
              ('spider', 'NA', 'Windhoek', 100),
              ('user', '--', 'Unknown', 100)
          ) as given (agent_type, country_code, city, view_count)
    expect:
      rows:
        - {country_code: NA, city: Windhoek, view_count: 5, has_negative_count: true}
        - {country_code: NA, city: Unknown, view_count: 2, has_negative_count: false}
