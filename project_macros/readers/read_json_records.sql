{% macro read_json_records(files) %}
    {{ return(adapter.dispatch('read_json_records', 'tideline')(files)) }}
{% endmacro %}


{% macro default__read_json_records(files) -%}
    {%- for compression, is_gzipped in [('gzip', true), ('uncompressed', false)] -%}
    {%- set alike = [] -%}
    {%- for file in files if file.path.lower().endswith('.gz') == is_gzipped -%}
        {%- do alike.append(file) -%}
    {%- endfor -%}
    {%- if alike %}
    select
        {{ tideline.file_list(alike, 'source_file') }}[file_index::bigint + 1] as source_file,
        case
            when starts_with(json, '{') then json
            else error(
                {{ tideline.text_literal(alike[0].folder) }} || '/' || source_file || ' holds '
                || left(json, 40) || ' where a JSON object should be. Nothing was loaded.'
                || ' Correct the file or remove it, then run dbt build.'
            )
        end as record
    from read_json_objects(
        {{ tideline.file_list(alike, 'read_path') }},
        format = 'auto',
        compression = '{{ compression }}',
        hive_partitioning = false
    )
    union all
    {%- endif -%}
    {%- endfor %}
    select null::string as source_file, null::json as record where false
{%- endmacro %}
