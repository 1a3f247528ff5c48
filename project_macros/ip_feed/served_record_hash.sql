{% macro served_record_hash() -%}
    {%- set ignored = ignored_ip_fields() -%}
    {%- if not ignored -%}
        content_hash
    {%- elif execute and load_relation(ref('stg_ip_feed__records')) and query_rows(
        "select recipe from " ~ newest_ip_snapshot() ~ " limit 1"
    ) == [{'recipe': ip_parse_recipe()}] -%}
        partial_hash
    {%- else -%}
        {{ ip_record_hash(ignoring=ignored) }}
    {%- endif -%}
{%- endmacro %}
