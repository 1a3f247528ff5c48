{% macro local_file_rows(files) -%}
    {#- One JSON literal parses faster than thousands of rows of values. -#}
    (
        select unnest(
            from_json(
                {{ local_literal(tojson(files)) }},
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


{% macro file_rows(files) %}
    {{ return(spark_file_rows(files) if on_spark() else local_file_rows(files)) }}
{% endmacro %}


{% macro local_rows(sql) %}
    {{ return(adapter.local_rows(sql) if on_spark() else query_rows(sql)) }}
{% endmacro %}
