{% macro integers(first, last) -%}
    {{ tideline.spelled(
        'unnest(generate_series({}, {}))::integer', spark='explode(sequence({}, {}))'
    ).format(first, last) }}
{%- endmacro %}


{% macro past_days(day_number, count, wanted='false') -%}
    {#- Only DuckDB can skip the frames of rows that are not wanted. -#}
    order by {{ day_number }} range between
    {{ tideline.spelled('case when ' ~ wanted ~ ' then ' ~ count ~ ' else 0 end', spark=count) if wanted != 'false' else count }}
    preceding and 1 preceding
{%- endmacro %}
