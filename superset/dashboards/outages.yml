title: Internet outages

colors:
  Views: "#1d3557"
  Entropy: "#1d3557"
  Expected: &expected "#219ebc"
  Expected__yhat: *expected
  Expected__yhat_lower: *expected
  Expected__yhat_upper: *expected
  Alarm: "#e63946"

datasets:
  outage_countries:
    description: Each country, with the first and last day of its last outage.
    sql: |
      select country_name, max(first_day) as first_day, max(last_day) as last_day
      from (select distinct country_name from outage_signals)
      left join outage_alarms using (country_name)
      group by country_name
    metrics:
      # Sorts as the table of outages does, so that the charts open on its first row.
      last_outage: concat(max(last_day), ' ', max(first_day))

filters:
  - {title: Country, dataset: outage_countries, column: country_name, first_by: last_outage}

# Superset draws metrics that end in __yhat, __yhat_lower and __yhat_upper as a line in a band.
rows:
  - height: 40
    charts:
      - title: Daily page views
        dataset: outage_signals
        over_time:
          day: day
          metrics:
            Views: sum(view_count) filter (where status != 'no data')
            Expected__yhat: sum(expected_views) filter (where status != 'short history')
            Expected__yhat_lower: sum(expected_views_low) filter (where status != 'short history')
            Expected__yhat_upper: sum(expected_views_high) filter (where status != 'short history')
          marks:
            Alarm: sum(view_count) filter (where status = 'outage')

  - height: 40
    charts:
      - title: City entropy, in bits
        dataset: outage_signals
        over_time:
          day: day
          format: .2f
          from_zero: false
          metrics:
            Entropy: avg(entropy)
            Expected__yhat: avg(usual_entropy) filter (where status != 'short history')
            Expected__yhat_lower: avg(usual_entropy_low) filter (where status != 'short history')
            Expected__yhat_upper: avg(usual_entropy_high) filter (where status != 'short history')
          marks:
            Alarm: avg(entropy) filter (where status = 'outage')

  - height: 36
    charts:
      - title: Outages in all countries
        dataset: outage_alarms
        unfiltered: true
        table:
          columns:
            Country: country_name
            First day: first_day
            Last day: last_day
            State: case when is_muted then 'muted' when is_ongoing then 'ongoing' else 'over' end
            Views lost: share_lost
            What happened: reason
          order: [last_day desc, first_day desc]
          formats: {Views lost: .0%}
