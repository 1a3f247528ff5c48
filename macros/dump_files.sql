{% macro dump_files(folder) %}
    {%- do config(
        materialized='incremental',
        incremental_strategy='delete+insert',
        unique_key='source_file',
        full_refresh=false,
        meta={'folder': folder},
        post_hook="{{ tideline.alert(tideline.unread_files(" ~ tojson(folder) ~ "), kind='unread_file') }}"
    ) -%}
    {{- tideline.track_files(folder, tideline.dump_formats(), tideline.longest_line()) -}}
{% endmacro %}
