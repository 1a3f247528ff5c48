{# Every format is read as a line of JSON for each record, so that one parser checks them all. #}

{% macro file_reader(file, dump) %}
    {%- if tideline.on_spark() -%}
        {%- if file.file_format in ('csv', 'tsv', 'parquet') -%}
            {%- do tideline.refuse_file(file, 'is not JSON lines, which is all that a dump may be on Spark') -%}
        {%- endif -%}
        {{ return({'lines': spark_lines([file]), 'unit': none, 'unknown': []}) }}
    {%- elif file.file_format in ('csv', 'tsv') -%}
        {{ return(tideline.delimited_reader(file, dump)) }}
    {%- elif file.file_format == 'parquet' -%}
        {{ return(tideline.parquet_reader(file, dump)) }}
    {%- endif -%}

    {%- set layout = tideline.query_rows('select json_layout(' ~ tideline.text_literal(file.path) ~ ') as name')[0].name -%}
    {%- set path = tideline.text_literal(file.read_path) -%}
    {%- set compression = "compression = '" ~ ('gzip' if file.path.lower().endswith('.gz') else 'uncompressed') ~ "'" -%}
    {%- set lines -%}
        {%- if layout == 'lines' -%}
        {#- As one column of text, with a separator that no JSON line can hold. A JSON reader
            could not say which line is broken. -#}
        select line from read_csv(
            {{ path }}, {{ compression }}, hive_partitioning = false,
            columns = { 'line': 'text' }, delim = chr(1) || chr(2) || chr(3) || chr(4), quote = '', escape = '',
            header = false, auto_detect = false, strict_mode = false,
            max_line_size = {{ tideline.longest_line() }}, buffer_size = {{ 4 * tideline.longest_line() }}
        )
        {%- else -%}
        select json::string as line
        from read_json_objects({{ path }}, {{ compression }}, hive_partitioning = false, format = '{{ layout }}')
        {%- endif -%}
    {%- endset -%}
    {{ return({
        'lines': lines, 'unit': 'line' if layout == 'lines' else 'record', 'unknown': [], 'may_be_empty': layout == 'array'
    }) }}
{% endmacro %}


{% macro dump_formats() %}
    {{ return(['json', 'ndjson', 'jsonl', 'csv', 'tsv', 'parquet']) }}
{% endmacro %}


{% macro longest_line() %}
    {{ return(4000000) }}
{% endmacro %}


{% macro refuse_file(file, cause) %}
    {%- do run_query('select ' ~ tideline.refuse(tideline.text_literal(file.folder ~ '/' ~ file.file_name ~ ' ' ~ cause))) -%}
{% endmacro %}
