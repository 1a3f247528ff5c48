{% macro stale_marker_pattern() %}
    {{ return('true /\\* is_stale: (.+?); days before: (\\d+) \\*/') }}
{% endmacro %}


{% macro stale_markers(sql) %}
    {{ return(modules.re.findall(tideline.stale_marker_pattern(), sql)) }}
{% endmacro %}


{% macro fill_stale_markers(sql, partitions) -%}
    {%- for text, columns, days_before in modules.re.split(tideline.stale_marker_pattern(), sql) | batch(3, '') -%}
        {{ text }}{{ tideline.in_partitions(columns.split(' and '), partitions, days_before | int) if columns }}
    {%- endfor -%}
{%- endmacro %}


{# Literals, so that a scan skips the row groups of every other partition. #}
{% macro in_partitions(columns, partitions, days_before=0) -%}
    {%- set keys = partitions | map(attribute='key') | sort(case_sensitive=true) -%}
    {%- if keys and partitions[0].is_day -%}
        ({{ tideline.in_day_ranges(columns[0], keys, days_before) }})
    {%- elif keys and days_before -%}
        {%- do exceptions.raise_compiler_error("is_stale has days_before, so partition_by must be a date.") -%}
    {%- elif keys and columns | length == 2 -%}
        ({{ tideline.in_pairs(columns[0], columns[1], keys) }})
    {%- else -%}
        ({{ tideline.is_one_of(columns[0], keys) }})
    {%- endif -%}
{%- endmacro %}


{% macro in_day_ranges(column, days, days_before) -%}
    {%- set one_day = modules.datetime.timedelta(days=1) -%}
    {%- set ranges = [] -%}
    {%- for day in days -%}
        {%- set last = modules.datetime.date.fromisoformat(day) -%}
        {%- set first = last - days_before * one_day -%}
        {%- set joins_previous = ranges and first <= ranges[-1][1] + one_day -%}
        {%- do ranges.append([ranges.pop()[0] if joins_previous else first, last]) -%}
    {%- endfor -%}
    {{ column }} between date '{{ ranges[0][0] }}' and date '{{ ranges[-1][1] }}'
    {%- if ranges | length > 1 %} and (
        {%- for first, last in ranges -%}
            {{ column }} between date '{{ first }}' and date '{{ last }}'{{ ' or ' if not loop.last }}
        {%- endfor -%}
    ){% endif -%}
{%- endmacro %}


{% macro in_pairs(outer, inner, keys) -%}
    {%- set pairs = {} -%}
    {%- for key in keys -%}
        {%- set first, second = key.split('/', 1) -%}
        {%- do pairs.setdefault(first, []).append(second) -%}
    {%- endfor -%}
    {{ tideline.is_one_of(outer, pairs | list) }}
    and {{ tideline.is_one_of(inner, pairs.values() | sum(start=[]) | unique(true) | list) }}
    {%- if pairs | length > 1 %}
    and case
        {%- for first, seconds in pairs.items() %}
        when {{ outer }} = {{ tideline.text_literal(first) }} then {{ tideline.is_one_of(inner, seconds) }}
        {%- endfor %}
    end
    {%- endif -%}
{%- endmacro %}
