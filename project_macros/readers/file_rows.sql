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


{% macro file_rows(files) %}
    {{ return(spark_file_rows(files) if on_spark() else local_file_rows(files)) }}
{% endmacro %}
