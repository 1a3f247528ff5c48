{% macro read_lines(read_path) -%}
    {#- As one column of text, with a separator that no JSON line can hold. A JSON reader would
        round 1.6 into an integer, and could not say which line is broken. -#}
    read_csv(
        {{ tideline.text_literal(read_path) }},
        columns = { 'line': 'text' }, delim = chr(1) || chr(2) || chr(3) || chr(4), quote = '', escape = '',
        header = false, auto_detect = false, strict_mode = false, hive_partitioning = false,
        max_line_size = 4000000, buffer_size = 16000000
    )
{%- endmacro %}
