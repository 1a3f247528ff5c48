{% macro delimited_cells(files, layout) -%}
    select {{ tideline.file_list(files, 'source_file') }}[file_index::bigint + 1] as source_file, *
    from read_csv(
        {{ tideline.file_list(files, 'read_path') }},
        columns = {
            {%- for _ in layout.header %}'cell_{{ loop.index0 }}': 'text', {% endfor -%}
        },
        auto_detect = false,
        hive_partitioning = false,
        compression = '{{ "gzip" if files[0].path.lower().endswith(".gz") else "none" }}',
        header = true,
        skip = {{ layout.head | length - 1 }},
        delim = '{{ layout.separator }}',
        quote = '{{ layout.quote }}',
        escape = '{{ layout.quote }}',
        nullstr = ['', '\N'],
        {% if layout.line_end -%}
        new_line = '{{ layout.line_end | replace("\r", "\\r") | replace("\n", "\\n") }}'
        {%- else -%}
        strict_mode = false, null_padding = true, parallel = false
        {%- endif %}
    )
    {%- if not layout.line_end %}
    where {{ tideline.matches("concat(*columns('^cell_'))", '\\S') }}
    {%- endif %}
{%- endmacro %}


{% macro cell_text(cell, layout) -%}
    {%- set cell = "nullif(regexp_replace(" ~ cell ~ ", '^ ', ''), '')" if layout.is_spaced else cell -%}
    {%- if layout.quote %}{{ return(cell) }}{% endif -%}
    case
        when {{ cell }} not like '"%' then {{ cell }}
        when {{ tideline.matches_whole(cell, '"([^"]|"")*"') }}
            then nullif(replace(substr({{ cell }}, 2, length({{ cell }}) - 2), '""', '"'), '')
        else {{ cell }}
    end
{%- endmacro %}
