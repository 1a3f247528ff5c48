{% macro dump_files(folder) %}
    {{- tideline.track_files(
        tideline.folder_listing(folder),
        extensions=['json', 'ndjson', 'jsonl'],
        longest_line=tideline.longest_line()
    ) -}}
{% endmacro %}
