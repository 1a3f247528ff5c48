{% macro served_record_hash() -%}
    {%- set ignored = ignored_ip_fields() -%}
    {%- if not ignored -%}
        content_hash
    {%- elif execute and load_relation(ref('stg_ip_feed__records')) and query_rows(
        "select partial_hash_ignores from " ~ newest_ip_snapshot() ~ " limit 1"
    ) == [{'partial_hash_ignores': ignored | join(',')}] -%}
        partial_hash
    {%- else -%}
        {{ ip_record_hash(ignoring=ignored) }}
    {%- endif -%}
{%- endmacro %}
