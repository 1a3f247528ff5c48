title: Internet outages

colors:
  # The dots of days without an alarm are named after the country, and take the scheme's first blue.
  Views: &actual "#2b83c6"
  Entropy: *actual
  Expected: &expected "#8d99ae"
  Expected range__yhat_lower: *expected
  Expected range__yhat_upper: *expected
  Usual range__yhat_lower: *expected
  Usual range__yhat_upper: *expected
  Nationwide alarm: "#e63946"
  Dark cities alarm: "#f77f00"
  Dark hours alarm: "#c44dff"
  Low before the alarm: "#e8878f"
  Low, but no alarm: "#2a9d8f"

filters:
  - title: Country
    description: With none chosen, the country of the newest outage.
    dataset: outage_countries
    column: country

datasets:
  outage_countries:
    description: Each country, ranked as the table of outages is, the newest first.
    sql: |
      select
          country_name as country,
          row_number() over (
              order by
                  bool_or(is_ongoing) desc nulls last, max(last_day) desc, max(first_day) desc,
                  country_name
          ) as rank
      from (select distinct country_name from outage_signals)
      left join outage_alarms using (country_name)
      group by country_name

  outage_country:
    description: The chosen country, and what its newest outage was.
    sql: |
      select
          country_name as country,
          coalesce(
              max_by(
                  if(
                      is_ongoing,
                      'Ongoing since ' || first_low_day || ', with data up to ' || last_day,
                      'Over. It lasted from ' || first_low_day || ' to ' || last_day
                  ) || '. ' || reason,
                  first_day
              ),
              'None so far.'
          ) as newest_outage,
          coalesce(arg_max_null(dark_cities, first_day), 'None by name') as dark_cities
      from (select distinct country_name from outage_signals where country_name = $country)
      left join outage_alarms using (country_name)
      group by country_name

  outage_country_days:
    description: The chosen country's rows of outage_signals, each with its verdict in words.
    sql: |
      select
          *,
          status != 'short history' as is_judged,
          case
              when status = 'no data' then 'No data, no alarm'
              when outage_kind = 'nationwide' then 'Nationwide alarm'
              when outage_kind is not null then 'Dark ' || outage_kind || ' alarm'
              when exists (
                  from outage_alarms as alarms
                  where
                      alarms.country_code = outage_signals.country_code
                      and day >= first_low_day and day < first_day
              ) then 'Low before the alarm'
              when status = 'normal' and view_count < expected_views_low then 'Low, but no alarm'
              else left(country_name, 45) || ', no alarm'
          end as verdict
      from outage_signals
      where country_name = $country
    metrics:
      Expected range__yhat_lower: ["Expected, at least", max(expected_views_low) filter (where is_judged)]
      Expected range__yhat_upper: ["Expected, at most", max(expected_views_high) filter (where is_judged)]
      Usual range__yhat_lower: ["Expected, at least", max(usual_entropy_low) filter (where is_judged)]
      Usual range__yhat_upper: ["Expected, at most", max(usual_entropy_high) filter (where is_judged)]

  outage_country_cities:
    description: >
      The chosen country's last 182 days in outage_cities, for twelve cities: the six largest that
      went dark, then the largest others.
    sql: |
      with days as (
          select
              outage_cities.*,
              coverage,
              city || if(subdivision = '', '', ' (' || subdivision || ')') as name
          from outage_cities
          inner join outage_signals using (day, country_code)
          where
              country_code in (select country_code from outage_signals where country_name = $country)
              and day > (select max(day) - 182 from outage_signals)
      ),
      cities as (
          select
              name,
              max(usual_views) as size,
              bool_or(went_dark) as went_dark,
              row_number() over (partition by bool_or(went_dark) order by size desc, name) as place
          from days
          group by name
      ),
      shown as (
          select name, went_dark, row_number() over (order by size desc, name) as place
          from (from cities order by went_dark and place <= 6 desc, size desc, name limit 12)
      )
      select
          day,
          concat(
              place, '. ', if(length(name) > 28, left(name, 17) || '…' || right(name, 10), name),
              if(shown.went_dark, ', went dark', '')
          ) as city,
          view_count / (usual_views * coverage) as level
      from days
      inner join shown using (name)
      where usual_views * coverage > 0

  outage_country_hours:
    description: The chosen country's eighteen newest days in outage_hours, which hold its newest outage.
    sql: |
      select concat(country_code, ' ', day) as day, hour, view_count / expected_views as level
      from outage_hours
      where
          country_code in (select country_code from outage_alarms where country_name = $country)
          and expected_views > 0
      qualify dense_rank() over (order by outage_hours.day desc) <= 18

rows:
  - height: 48
    charts:
      - title: Outages in all countries
        description: >
          Those that go on first, then the newest. Views lost are a share of those expected during the
          alarm. Days and hours are in UTC.
        dataset: outage_alarms
        table:
          columns:
            Country: country_name
            Views fell: first_low_day
            Alarm began: first_day
            Last day: if(is_ongoing, 'ongoing', last_day::text) || if(is_muted, ', muted', '')
            Views lost: share_lost
            What happened: reason
          order: [is_ongoing desc, last_day desc, first_day desc, country_name]
          formats: {Views lost: .0%}
          widths: {Alarm began: 100, Last day: 90, Views lost: 80}

  - height: 22
    charts:
      - title: The country shown, and its newest outage
        description: Choose another country in the filter above.
        dataset: outage_country
        table:
          columns: {Country: country, Newest outage: newest_outage, Dark cities: dark_cities}
          order: [country]
          widths: {Dark cities: 160}

  - height: 48
    charts:
      - title: Daily page views
        description: >
          One country's views, and their expected range. Dark cities or hours raise an alarm even on a
          day that ends inside the range. A low day raises none when cities and hours fell alike, as on
          a holiday, unless it loses three quarters of its views or the fall lasts ten days.
        dataset: outage_country_days
        over_time:
          day: day
          unit: Views a day
          metrics:
            Views: max(view_count) filter (where status != 'no data')
            Expected: max(expected_views) filter (where is_judged)
          band: [Expected range__yhat_lower, Expected range__yhat_upper]
          marks: {alarm: max(view_count) filter (where status != 'no data')}
          marks_by: verdict

  - height: 48
    charts:
      - title: Top twelve cities against their usual views, newest 26 weeks
        description: >
          Pale is the city's median of the three weeks before the day or the outage, less any hours
          without data. Dark red is no views, and dark blue twice the usual. An outage turns some rows
          red, while a holiday or a weekend tints a whole column.
        dataset: outage_country_cities
        grid:
          across: day
          down: city
          metrics: {Share of usual views: max(level)}
          format: .0%
          usual: 1

  - height: 54
    charts:
      - title: Hours of the newest outages, in UTC
        description: >
          From the day before views fell to the day after the outage, or a week into its alarm. Pale is
          the expected views, and dark red none. Empty with no outage, or with daily data.
        dataset: outage_country_hours
        grid:
          across: hour
          down: day
          metrics: {Share of expected views: max(level)}
          format: .0%
          usual: 1

  - height: 40
    charts:
      - title: City entropy, in bits
        description: >
          How evenly views spread over cities. It moves when some cities go dark, and stays put on a
          holiday.
        dataset: outage_country_days
        over_time:
          day: day
          format: .2f
          unit: Bits
          from_zero: false
          metrics:
            Entropy: max(entropy)
            Expected: max(usual_entropy) filter (where is_judged)
          band: [Usual range__yhat_lower, Usual range__yhat_upper]
          marks: {alarm: max(entropy)}
          marks_by: verdict
