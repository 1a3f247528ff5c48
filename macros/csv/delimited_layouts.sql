{% macro delimited_layouts(files, required) %}
    {%- if not files %}{{ return([]) }}{% endif -%}
    {%- set query -%}
        select
            find_delimited_layout(path, ['{{ required | join("', '") }}']) as layout,
            case when path ilike '%.gz' then 'gzip' else 'none' end as compression,
            min(folder || '/' || file_name) as first_file,
            {% for column in ['source_file', 'read_path'] -%}
            '[''' || string_agg(replace({{ column }}, '''', ''''''), ''', ''' order by source_file)
                || ''']' as {{ column }}s{{ ',' if not loop.last }}
            {% endfor %}
        from {{ tideline.file_rows(files) }}
        group by all
        order by first_file
    {%- endset -%}
    {%- set groups = tideline.query_rows(query) -%}
    {%- for group in groups if group.layout.problem -%}
        {%- do exceptions.raise_compiler_error(
            group.first_file ~ " " ~ group.layout.problem ~ ". Nothing was loaded."
            ~ " Replace the file or remove it, then run dbt build."
        ) -%}
    {%- endfor -%}
    {{ return(groups) }}
{% endmacro %}


{% macro file_rows(files) -%}
    {#- One JSON literal parses faster than thousands of rows of values. -#}
    (
        select unnest(
            from_json(
                {{ tideline.text_literal(tojson(files)) }},
                '[{"source_file": "text", "folder": "text", "file_name": "text", "path": "text", "read_path": "text"}]'
            ),
            recursive := true
        )
    ) as files
{%- endmacro %}
