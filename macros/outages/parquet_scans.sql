{% macro parquet_scans(files, columns, defaults) %}
    {%- if not files %}{{ return([]) }}{% endif -%}
    {%- set query -%}
        with layouts as (
            select
                file_name as path,
                list(lower(name) order by lower(name)) filter (is_used) as names,
                list(duckdb_type order by lower(name)) filter (is_used) as types
            from (
                select *, lower(name) in ('{{ columns | join("', '") }}') as is_used
                from parquet_schema({{ tideline.text_list(files | map(attribute='read_path')) }})
            )
            group by path
        )
        select
            coalesce(names, []) as names,
            min(folder || '/' || file_name) as first_file,
            bool_and(contains(lower(source_file), 'country_code=')) as has_country_folder,
            list(source_file order by source_file) as source_files,
            list(read_path order by source_file) as read_paths
        from layouts
        inner join {{ tideline.file_rows(files) }} using (path)
        group by names, types
        order by first_file
    {%- endset -%}

    {%- set scans = [] -%}
    {%- for layout in tideline.query_rows(query) -%}
        {%- for name in ['city'] + ([] if layout.has_country_folder else ['country_code']) if name not in layout.names -%}
            {%- do exceptions.raise_compiler_error(
                layout.first_file ~ " has no column " ~ name ~ ". Nothing was loaded."
                ~ " Replace the file or remove it, then run dbt build."
            ) -%}
        {%- endfor -%}
        {%- set scan -%}
            select
                {{ tideline.text_list(layout.source_files) }}[file_index::bigint + 1] as source_file
                {%- for name in columns %},
                {% if name in layout.names %}"{{ name }}"
                {%- elif name in defaults %}{{ tideline.text_literal(defaults[name]) }}
                {%- else %}null::text{% endif %} as "{{ name }}"
                {%- endfor %}
            from read_parquet(
                {{ tideline.text_list(layout.read_paths) }},
                hive_partitioning = false,
                binary_as_string = true
            )
        {%- endset -%}
        {%- do scans.append(scan) -%}
    {%- endfor -%}
    {{ return(scans) }}
{% endmacro %}
