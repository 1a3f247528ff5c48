{% macro rise_in_standard_errors(hits, total, baseline_hits, baseline_total) -%}
    {#- The signed root of the G statistic. Unlike a z-test it stays sober on a handful of clients. -#}
    {%- set pooled = "((" ~ hits ~ " + " ~ baseline_hits ~ ") / (" ~ total ~ " + " ~ baseline_total ~ "))" -%}
    sign({{ hits }} / {{ total }} - {{ baseline_hits }} / {{ baseline_total }}) * sqrt(2 * greatest(
        0,
        {%- for k, n in [(hits, total), (baseline_hits, baseline_total)] %}
        {%- for observed, share in [(k, pooled), ("(" ~ n ~ " - " ~ k ~ ")", "(1 - " ~ pooled ~ ")")] %}
        + case when {{ observed }} > 0 then {{ observed }} * ln({{ observed }} / ({{ n }} * {{ share }})) else 0 end
        {%- endfor %}
        {%- endfor %}
    ))
{%- endmacro %}
