{% macro delimited_layouts(files, required) %}
    {%- if not files %}{{ return([]) }}{% endif -%}
    {%- set query -%}
        select
            find_delimited_layout(path, ['{{ required | join("', '") }}']) as layout,
            path ilike '%.gz' as is_gzipped,
            min(folder || '/' || file_name) as first_file,
            list(files order by source_file) as files
        from {{ tideline.default__file_rows(files) }}
        group by all
        order by first_file
    {%- endset -%}
    {%- set groups = tideline.local_rows(query) -%}
    {%- for group in groups if group.layout.problem -%}
        {%- do exceptions.raise_compiler_error(
            group.first_file ~ " " ~ group.layout.problem ~ ". Nothing was loaded."
            ~ " Replace the file or remove it, then run dbt build."
        ) -%}
    {%- endfor -%}
    {{ return(groups) }}
{% endmacro %}
