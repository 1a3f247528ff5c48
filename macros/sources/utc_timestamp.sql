{% macro utc_timestamp(text) -%}
    case
        {#- A cast alone would take 01/02/24 for the year 1, and `infinity` for a time. #}
        when {{ text }} like '20__-__-__%' or regexp_matches({{ text }}, '^\s*\d{4}[-/]\d\d?[-/]\d')
            then make_timestamp(epoch_us(try_cast({{ text }} as timestamptz)))
        when regexp_full_match(trim({{ text }}), '\d{14}|\d{8}|\d{4}-\d\d')
            then try_strptime(trim({{ text }}), ['%Y%m%d%H%M%S', '%Y%m%d', '%Y-%m'])
        when regexp_matches({{ text }}, '^\s*\d\d?\.\d\d?\.\d{4}')
            then try_strptime(trim({{ text }}), ['%d.%m.%Y %H:%M:%S', '%d.%m.%Y %H:%M', '%d.%m.%Y'])
    end
{%- endmacro %}
