{% macro utc_timestamp(text) -%}
    {%- set trimmed = 'trim(' ~ text ~ ')' -%}
    {%- set day = '\\s*\\d{4}[-/]\\d\\d?[-/]\\d\\d?' -%}
    case
        {#- A cast alone would take 01/02/24 for the year 1, and `infinity` for a time. A cast with
            a zone would give the session's to a time that has none, and one without drops it. #}
        {%- for pattern, cast in {
            day ~ '(?:(?:T| +)\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?:Z| UTC)?)?\\s*': 'try_cast({} as timestamp)',
            day ~ '.*': 'make_timestamp(epoch_us(try_cast({} as timestamptz)))',
        }.items() %}
        when {{ tideline.matches_whole(text, pattern) }}
            then {{ tideline.spelled(cast, spark="try_cast(replace({}, '/', '-') as timestamp)").format(text) }}
        {%- endfor %}
        {%- for pattern, formats in {
            '\\d{14}|\\d{8}|\\d{4}-\\d\\d': ['%Y%m%d%H%M%S', '%Y%m%d', '%Y-%m'],
            '\\d\\d?\\.\\d\\d?\\.\\d{4}.*': ['%d.%m.%Y %H:%M:%S', '%d.%m.%Y %H:%M', '%d.%m.%Y'],
            '.*[a-zA-Z]{3}.*\\d{4}': ['%d %b %Y', '%d-%b-%Y', '%d %B %Y', '%b %d, %Y', '%B %d, %Y'],
        }.items() %}
        when {{ tideline.matches_whole(trimmed, pattern) }} then coalesce(
            {%- for format in formats %}{{ tideline.parsed_time(trimmed, format) }}{{ ', ' if not loop.last }}{% endfor -%}
        )
        {%- endfor %}
    end
{%- endmacro %}
