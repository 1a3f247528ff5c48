{% macro day_number(day) -%}
    ({{ day }} - date '1970-01-01')
{%- endmacro %}


{% macro integers(first, last) -%}
    unnest(generate_series({{ first }}, {{ last }}))::integer
{%- endmacro %}


{% macro past_days(count, wanted='false') -%}
    order by day_number range between
    {{ 'case when ' ~ wanted ~ ' then ' ~ count ~ ' else 0 end' if wanted != 'false' else count }} preceding
    and 1 preceding
{%- endmacro %}
