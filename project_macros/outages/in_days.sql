{% macro in_days(partitions, days_before=0, column='day') -%}
    {#- Literal ranges, so that the engine skips the row groups of every other day. -#}
    {%- set day = modules.datetime.timedelta(days=1) -%}
    {%- set ranges = [] -%}
    {%- for partition in partitions -%}
        {%- set last = modules.datetime.date.fromisoformat(partition.day) -%}
        {%- set first = last - days_before * day -%}
        {%- do ranges.append([ranges.pop()[0] if ranges and first <= ranges[-1][1] + day else first, last]) -%}
    {%- endfor -%}
    {%- if ranges -%}
        {{ column }} between date '{{ ranges[0][0] }}' and date '{{ ranges[-1][1] }}'
        {%- if ranges | length > 1 %} and (
            {%- for first, last in ranges -%}
                {{ column }} between date '{{ first }}' and date '{{ last }}'{{ ' or ' if not loop.last }}
            {%- endfor -%}
        ){% endif -%}
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}
