{% macro date_or_null(year, month, day) -%}
    {{ spelled('try(make_date({}, {}, {}))', spark='make_date({}, {}, {})').format(year, month, day) }}
{%- endmacro %}


{% macro day_number(day) -%}
    {{ spelled("({} - date '1970-01-01')", spark='unix_date({})').format(day) }}
{%- endmacro %}


{% macro seconds_between(start, end) -%}
    {{ spelled(
        'extract(epoch from {1} - {0})', spark='timestampdiff(microsecond, {0}, {1}) / 1e6'
    ).format(start, end) }}
{%- endmacro %}
