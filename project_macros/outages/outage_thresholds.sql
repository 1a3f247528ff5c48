{% macro outage_thresholds() %}
    {{ return([
        var('outage_deepest_holiday'), var('outage_dark_hour_level'), var('outage_dark_city_level')
    ]) }}
{% endmacro %}
