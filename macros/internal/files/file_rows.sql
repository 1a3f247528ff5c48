{% macro file_rows(files) %}
    {{ return(adapter.dispatch('file_rows', 'tideline')(files)) }}
{% endmacro %}


{% macro default__file_rows(files) -%}
    {#- One JSON literal parses faster than thousands of rows of values. -#}
    (
        select unnest(
            from_json(
                {{ tideline.local_literal(tojson(files)) }},
                '[{
                    "source_file": "text", "folder": "text", "file_name": "text",
                    "file_format": "text", "path": "text", "read_path": "text"
                }]'
            ),
            recursive := true
        )
    ) as files
{%- endmacro %}


{% macro file_list(files, attribute) -%}
    ['{{ files | map(attribute=attribute) | map('replace', "'", "''") | join("', '") }}']
{%- endmacro %}
