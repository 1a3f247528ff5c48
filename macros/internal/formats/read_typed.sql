{% macro read_typed(files, with_source=true) -%}
    {%- if tideline.on_spark() %}{{ return(spark_read_typed(files)) }}{% endif -%}
    select {{ tideline.file_list(files, 'source_file') ~ '[file_index::bigint + 1] as source_file,' if with_source }} *
    from read_parquet(
        {{ tideline.file_list(files, 'read_path') }},
        union_by_name = true, hive_partitioning = false, binary_as_string = true
    )
{%- endmacro %}
