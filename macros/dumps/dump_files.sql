{% macro dump_files(folder) %}
    {{- tideline.track_files(
        "(select unnest(list_source_files(" ~ tideline.text_literal(folder) ~ "), recursive := true))",
        extensions=['json', 'ndjson', 'jsonl']
    ) -}}
{% endmacro %}
