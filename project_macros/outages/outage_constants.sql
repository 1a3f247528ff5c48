{% macro outage_constants() %}
    {%- set constants -%}
        # The days of a baseline: three of each weekday, so that a week of holidays is a minority.
        recent_days: 21
        # The days that give a weekday's pattern and a country's noise: eight of each weekday.
        pattern_days: 56
        # A city's own level is the lowest third of twelve weeks, which outlasts a bot of eight.
        long_run_days: 84
        long_run_rank: 0.33
        # A change that began in the middle of a day shows in full on the next, so it is news twice.
        news_days: 2
        # No holiday is this long.
        lasting_days: 10

        # The hours of a period in which cities are judged: steady, yet soon over.
        period_hours: 4
        # The hours on each side of a dip that show what the day was like: longer than a short cut.
        surrounding_hours: 12

        # A reader opens several pages, so a count is as noisy as one this many times smaller.
        views_per_visit: 6
        # A smaller count, five visits, says nothing of whether the pipeline works.
        min_witness_views: 30
        # A smaller country is a few readers. Only its collapse can be told from their habits.
        small_country_views: 2000
        # A smaller city is judged by whole days alone, which keeps the long tail cheap.
        large_city_share: 0.01

        # The upper quartile of cities, or of countries, still works when most of them do not.
        healthy_rank: 0.75
        # No weekday has this many times the views of a middling one.
        surge_level: 2
        # A collapse leaves less than this part of the deepest holiday, which is room for noise.
        collapse_margin: 0.7
        # The standard deviations that a city must move by. Thousands are judged each day.
        unusual_score: 4
        # A day's periods share its noise, so this many of them are as much evidence as one day.
        alike_periods: 3
        # The standard deviations that an expected range reaches on each side.
        range_score: 3

        # With this part of its usual views in all countries, a period's data is whole.
        whole_coverage: 0.8
        # With less than this part, there is too little to judge.
        min_coverage: 0.25

        # Geolocation was upgraded when cities passed on traffic in this part of the countries,
        upgrade_share: 0.1
        # and in more than one.
        upgrade_countries: 2
        # An outage makes no new cities, so they are heirs if they get this part of the dark traffic.
        heir_share: 0.1
        # The standard deviations by which a country's total may hide a loss on an ordinary day.
        doubt_score: 1
    {%- endset -%}
    {{ return(fromyaml(constants.replace('\n        ', '\n'))) }}
{% endmacro %}
