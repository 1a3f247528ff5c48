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


{% macro shortfall_score(seen, expected, deviation) -%}
    {#-
        The cube root makes skewed traffic noise close to normal. The second term bounds the score
        by counting noise, for views that come in visits of about six, however calm the past was.
    -#}
    least(
        3 * (1 - cbrt(({{ seen }}) / nullif({{ expected }}, 0))) / greatest({{ deviation }}, 0.01),
        0.8 * (sqrt({{ expected }}) - sqrt({{ seen }}))
    )
{%- endmacro %}
