{% macro is_stale(column, days_before=0) -%}
    true /* is_stale: {{ column if column is string else column | join(' and ') }}; days before: {{ days_before | int }} */
{%- endmacro %}
