{% macro read_lines(file, numbered=false) -%}
    {%- if tideline.on_spark() %}{{ return(spark_read_lines(file, numbered)) }}{% endif -%}
    {#- As one column of text, with a separator that no JSON line can hold. A JSON reader would
        round 1.6 into an integer, and could not say which line is broken. -#}
    read_csv(
        {{ tideline.text_literal(file.read_path) }},
        columns = { 'line': 'text' }, delim = chr(1) || chr(2) || chr(3) || chr(4), quote = '', escape = '',
        header = false, auto_detect = false, strict_mode = false, hive_partitioning = false,
        max_line_size = {{ tideline.longest_line() }}, buffer_size = {{ 4 * tideline.longest_line() }}
    ){{ ' with ordinality as lines (line, line_number)' if numbered }}
{%- endmacro %}


{% macro longest_line() %}
    {{ return(4000000) }}
{% endmacro %}
