{% macro shannon_entropy(weight) -%}
    {#- log2(n) - sum(w log2 w) / n needs one pass. A single weight must give exactly zero. -#}
    case
        when count(nullif({{ weight }}, 0)) < 2 then 0
        else log2(sum({{ weight }}))
            - sum({{ weight }} * log2(nullif({{ weight }}, 0))) / sum({{ weight }})
    end
{%- endmacro %}


{% macro quantile(value, fraction) -%}
    {{ tideline.spelled('quantile_cont', spark='percentile') }}({{ value }}, {{ fraction }})
{%- endmacro %}


{% macro deviation_of(error) -%}
    {#- Normal noise has a standard deviation of 1.48 median errors, and events do not move a median. -#}
    1.48 * {{ quantile('abs(' ~ error ~ ')', 0.5) }}
{%- endmacro %}


{% macro shortfall_score(seen, expected, deviation) -%}
    {#-
        The cube root makes skewed traffic noise close to normal. The second term bounds the score
        by the noise of counting visits, however calm the past was.
    -#}
    least(
        3 * (cbrt({{ expected }}) - cbrt({{ seen }})) / nullif(cbrt({{ expected }}) * ({{ deviation }}), 0),
        2 * (sqrt({{ expected }}) - sqrt({{ seen }})) / sqrt({{ outage_constants().views_per_visit }})
    )
{%- endmacro %}
