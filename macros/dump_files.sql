{% macro dump_files(folder) %}
    {%- do config(
        materialized='incremental',
        incremental_strategy='delete+insert',
        unique_key='source_file',
        full_refresh=false,
        post_hook="{{ tideline.warn(tideline.unread_files(" ~ tojson(folder) ~ ")) }}"
    ) -%}
    {{- tideline.track_files(folder, ['json', 'ndjson', 'jsonl'], tideline.longest_line()) -}}
{% endmacro %}
