{% macro as_alerts(
    rows, kind, subject='message', first_day='null', last_day='null', is_open='true', severity='warn', announce_end=false
) -%}
    select
        '{{ kind }}' as kind,
        {{ subject }} as subject,
        cast({{ first_day }} as date) as first_day,
        cast({{ last_day }} as date) as last_day,
        {{ is_open }} as is_open,
        {{ text_literal(severity) }} as severity,
        {{ announce_end | lower }} as announce_end,
        message
    from {{ rows }}
{%- endmacro %}
