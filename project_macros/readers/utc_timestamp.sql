{% macro utc_timestamp(text) -%}
    {%- set trimmed = 'trim(' ~ text ~ ')' -%}
    case
        {#- A cast alone would take 01/02/24 for the year 1, and `infinity` for a time. #}
        when {{ text }} like '20__-__-__%' or {{ matches(text, '^\\s*\\d{4}[-/]\\d\\d?[-/]\\d') }}
            then {{ spelled(
                'make_timestamp(epoch_us(try_cast({} as timestamptz)))',
                spark="try_cast(replace({}, '/', '-') as timestamp)"
            ).format(text) }}
        {%- for pattern, formats in {
            '\\d{14}|\\d{8}|\\d{4}-\\d\\d': ['%Y%m%d%H%M%S', '%Y%m%d', '%Y-%m'],
            '\\d\\d?\\.\\d\\d?\\.\\d{4}.*': ['%d.%m.%Y %H:%M:%S', '%d.%m.%Y %H:%M', '%d.%m.%Y'],
        }.items() %}
        when {{ matches_whole(trimmed, pattern) }} then coalesce(
            {%- for format in formats %}{{ parsed_time(trimmed, format) }}{{ ', ' if not loop.last }}{% endfor -%}
        )
        {%- endfor %}
    end
{%- endmacro %}
