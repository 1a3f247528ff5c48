{% macro parsed_time(text, format) -%}
    {%- set java = namespace(format=format) -%}
    {%- for letter, field in {'Y': 'yyyy', 'm': 'M', 'd': 'd', 'H': 'H', 'M': 'm', 'S': 's'}.items() -%}
        {#- Without separators, Java needs to know that a field has two digits. -#}
        {%- set width = 1 if letter == 'Y' or '.' in format else 2 -%}
        {%- set java.format = java.format.replace('%' ~ letter, field * width) -%}
    {%- endfor -%}
    {{ tideline.spelled(
        "try_strptime(" ~ text ~ ", '" ~ format ~ "')",
        spark="try_to_timestamp(" ~ text ~ ", '" ~ java.format ~ "')"
    ) }}
{%- endmacro %}


{% macro date_or_null(year, month, day) -%}
    {{ tideline.spelled('try(make_date({}, {}, {}))', spark='make_date({}, {}, {})').format(year, month, day) }}
{%- endmacro %}


{% macro day_number(day) -%}
    {{ tideline.spelled("({} - date '1970-01-01')", spark='unix_date({})').format(day) }}
{%- endmacro %}


{% macro seconds_between(start, end) -%}
    {{ tideline.spelled(
        'extract(epoch from {1} - {0})', spark='timestampdiff(microsecond, {0}, {1}) / 1e6'
    ).format(start, end) }}
{%- endmacro %}
