{% macro parquet_ping_groups(files) %}
    {%- if not files %}{{ return([]) }}{% endif -%}
    {%- set names = tideline.ping_paths().values() | sum(start=[]) | join('.') | lower -%}
    {#- An export has thousands of other columns, whose changes should not split a group. -#}
    {%- set query -%}
        select list(file_name order by file_name) as paths
        from (
            select
                file_name,
                list(
                    (name, type, converted_type, duckdb_type is null) order by column_id
                ) filter (where lower(name) in string_split('{{ names }}', '.')) as shape
            from parquet_schema({{ tideline.file_list(files, 'read_path') }})
            group by file_name
        )
        group by shape
        order by paths[1]
    {%- endset -%}
    {%- set by_path = {} -%}
    {%- for file in files %}{% do by_path.update({file.path: file}) %}{% endfor -%}
    {%- set groups = [] -%}
    {%- for row in tideline.query_rows(query) -%}
        {%- set group = [] -%}
        {%- for path in row.paths %}{% do group.append(by_path[path]) %}{% endfor -%}
        {%- do groups.append(group) -%}
    {%- endfor -%}
    {{ return(groups) }}
{% endmacro %}


{% macro read_parquet_pings(files) -%}
    {%- set options = 'hive_partitioning = false, binary_as_string = true' -%}
    {%- set leaves -%}
        select lower(column_name) as path, column_type as type
        from (
            describe select unnest(ping, recursive := true, keep_parent_names := true)
            from read_parquet({{ tideline.file_list(files[:1], 'read_path') }}, {{ options }}) as ping
        )
    {%- endset -%}
    {%- set columns = tideline.query_rows(leaves) -%}
    select
        {{ tideline.file_list(files, 'source_file') }}[file_index::bigint + 1] as source_file
        {%- for field, spellings in tideline.ping_paths().items() %},
        coalesce(
            {%- for path in spellings %}{{ tideline.parquet_text(path, columns) }}{{ ', ' if not loop.last }}{% endfor -%}
        ) as {{ field }}
        {%- endfor %}
    from read_parquet(
        {{ tideline.file_list(files, 'read_path') }}, union_by_name = true, {{ options }}
    ) as ping
{%- endmacro %}


{% macro parquet_text(path, columns) %}
    {%- set wanted = path | lower -%}
    {%- for column in columns -%}
        {%- if column.path == wanted and not column.type.startswith('MAP') -%}
            {{ return('ping.' ~ wanted ~ '::text') }}
        {%- elif (column.path ~ '.').startswith(wanted ~ '.') -%}
            {{ return('nullif(to_json(ping.' ~ wanted ~ ")::text, 'null')") }}
        {%- elif wanted.startswith(column.path ~ '.') -%}
            {#- The path goes on inside a map or JSON text. -#}
            {{ return(
                'json_extract_string(try_cast(ping.' ~ column.path ~ " as json), '$"
                ~ path[column.path | length:] ~ "')"
            ) }}
        {%- endif -%}
    {%- endfor -%}
    {{ return('null::text') }}
{% endmacro %}
