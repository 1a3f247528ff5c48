{% macro read_json_records(files) -%}
    {%- if on_spark() %}{{ return(spark_read_json_records(files)) }}{% endif -%}
    {%- for compression, is_gzipped in [('gzip', true), ('uncompressed', false)] -%}
    {%- set alike = [] -%}
    {%- for file in files if file.path.lower().endswith('.gz') == is_gzipped -%}
        {%- do alike.append(file) -%}
    {%- endfor -%}
    {%- if alike %}
    select
        {{ file_list(alike, 'source_file') }}[file_index::bigint + 1] as source_file,
        case
            when starts_with(json, '{') then json
            else {{ refuse(
                text_literal(alike[0].folder)
                ~ " || '/' || source_file || ' holds ' || left(json, 40) || ' where a JSON object should be'"
            ) }}
        end as record
    from read_json_objects(
        {{ file_list(alike, 'read_path') }},
        format = 'auto',
        compression = '{{ compression }}',
        hive_partitioning = false
    )
    union all
    {%- endif -%}
    {%- endfor %}
    select null::string as source_file, null::json as record where false
{%- endmacro %}
