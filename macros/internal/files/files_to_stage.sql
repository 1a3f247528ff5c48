{% macro files_to_stage(files) %}
    {%- do config(full_refresh=false) -%}
    {%- set stale = tideline.stale_partitions_query('source_file', versions=files) -%}
    {%- if not stale %}{{ return([]) }}{% endif -%}
    {{ return(tideline.query_rows(
        "select * from (" ~ stale ~ ") as stale where not is_withdrawn order by source_file"
    )) }}
{% endmacro %}
