{% macro dump_history(dump) -%}
{%- do config(materialized='view') -%}
{{ tideline.records_of_days(dump, 'is_kept') if execute }}
{%- endmacro %}
