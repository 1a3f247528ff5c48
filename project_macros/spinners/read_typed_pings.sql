{% macro read_typed_pings(files) -%}
    {%- set leaves -%}
        select lower(column_name) as path, column_type as type
        from (
            describe select unnest(ping, recursive := true, keep_parent_names := true)
            from read_parquet(
                {{ file_list(files[:1], 'read_path') }}, hive_partitioning = false, binary_as_string = true
            ) as ping
        )
    {%- endset -%}
    {%- set columns = local_rows(leaves) -%}
    select
        source_file
        {%- for field, spellings in ping_paths().items() %},
        coalesce(
            {%- for path in spellings %}{{ ping_text('ping', path, columns) }}{{ ', ' if not loop.last }}{% endfor -%}
        ) as {{ field }}
        {%- endfor %}
    from ({{ read_typed(files) }}) as ping
{%- endmacro %}


{% macro ping_text(ping, path, columns) %}
    {%- set wanted = path | lower -%}
    {%- for column in columns -%}
        {%- if column.path == wanted and not column.type.startswith('MAP') -%}
            {{ return(ping ~ '.' ~ wanted ~ '::string') }}
        {%- elif (column.path ~ '.').startswith(wanted ~ '.') -%}
            {{ return('nullif(' ~ json_of(ping ~ '.' ~ wanted) ~ ", 'null')") }}
        {%- elif wanted.startswith(column.path ~ '.') -%}
            {#- The path goes on inside a map or JSON text. -#}
            {%- set outer = ping ~ '.' ~ column.path -%}
            {{ return(json_field(
                spelled(
                    'try_cast(' ~ outer ~ ' as json)',
                    spark=json_of(outer) if column.type.startswith('MAP') else outer ~ '::string'
                ),
                path[column.path | length + 1:]
            )) }}
        {%- endif -%}
    {%- endfor -%}
    {{ return('null::string') }}
{% endmacro %}
