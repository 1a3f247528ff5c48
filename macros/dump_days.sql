{% macro dump_days(dump) -%}
{%- do config(materialized='view') -%}
select
    snapshot_date,
    previous_date,
    record_count,
    is_newest,
    is_kept,
    keeps_changes,
    ignored_fields,
    uncompared_fields,
    comparison,
    version
from {{ tideline.dump_table(dump, 'accepted_days') }} as days
{%- endmacro %}
