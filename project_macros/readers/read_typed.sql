{% macro typed_groups(files, names) %}
    {%- if not files %}{{ return([]) }}{% endif -%}
    {#- An export has thousands of other columns, whose changes should not split a group. -#}
    {%- set query -%}
        with layouts as (
            select
                file_name as path,
                list(lower(name) order by column_id) filter (is_used) as names,
                list((name, type, converted_type, duckdb_type) order by column_id) filter (is_used) as shape
            from (
                select *, lower(name) in ('{{ names | join("', '") | lower }}') as is_used
                from parquet_schema({{ file_list(files | unique(true, 'read_path'), 'read_path') }})
            )
            group by path
        )
        select coalesce(names, []) as names, list(files order by source_file) as files
        from layouts
        inner join {{ local_file_rows(files) }} using (path)
        group by names, shape, file_format
        order by min(source_file)
    {%- endset -%}
    {{ return(local_rows(query)) }}
{% endmacro %}


{% macro read_typed_records(files) -%}
    select
        source_file,
        {{ spelled(
            'to_json(struct_pack(*columns(* exclude (source_file))))',
            spark='parse_json(to_json(struct(* except (source_file))))'
        ) }} as record
    from ({{ read_typed(files) }})
{%- endmacro %}


{% macro read_typed(files, with_source=true) -%}
    {%- if on_spark() %}{{ return(spark_read_typed(files)) }}{% endif -%}
    select {{ file_list(files, 'source_file') ~ '[file_index::bigint + 1] as source_file,' if with_source }} *
    from read_parquet(
        {{ file_list(files, 'read_path') }},
        union_by_name = true, hive_partitioning = false, binary_as_string = true
    )
{%- endmacro %}
