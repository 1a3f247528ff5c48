{% macro read_delimited(files, columns, required, defaults={}) -%}
    {%- for group in delimited_layouts(files, columns, required) %}
    {%- set layout = group.layout -%}
    {%- set cells = {} -%}
    {%- for name in columns if name in layout.header -%}
        {%- do cells.update({name: 'cell_' ~ layout.header.index(name)}) -%}
    {%- endfor %}
    select * from (
        select
            source_file
            {%- for name in columns %},
            {% if name not in cells -%}
                {{ text_literal(defaults[name]) if name in defaults else 'null' }}::string
            {%- elif layout.separator == '\t' -%}
                {{ without_quotes(cells[name]) }}
            {%- else -%}
                {{ cells[name] }}
            {%- endif %} as {{ adapter.quote(name) }}
            {%- endfor %}
        from ({{ delimited_cells(group.files, layout) }})
    ) as cells
    where
        coalesce(cells.{{ cells | join(', cells.') }}) is not null
        -- Files that were joined end to end repeat their header.
        and cells.{{ required[0] }} is distinct from {{ text_literal(required[0]) }}
    union all
    {%- endfor %}
    select null::string as source_file {%- for name in columns %}, null::string as {{ adapter.quote(name) }}{% endfor %}
    where false
{%- endmacro %}


{% macro delimited_cells(files, layout) -%}
    {%- if on_spark() %}{{ return(spark_delimited_cells(files, layout)) }}{% endif -%}
    {#- Hive writes tabs and never quotes, so there a quote may be part of the text. -#}
    {%- set quote = '' if layout.separator == '\t' else '"' -%}
    select {{ file_list(files, 'source_file') }}[file_index::bigint + 1] as source_file, *
    from read_csv(
        {{ file_list(files, 'read_path') }},
        columns = {
            {%- for _ in layout.header %}'cell_{{ loop.index0 }}': 'text', {% endfor -%}
        },
        auto_detect = false,
        hive_partitioning = false,
        compression = '{{ "gzip" if files[0].path.lower().endswith(".gz") else "none" }}',
        header = true,
        skip = {{ layout.head | length - 1 }},
        delim = '{{ layout.separator }}',
        quote = '{{ quote }}',
        escape = '{{ quote }}',
        nullstr = ['', '\N'],
        {% if layout.line_end -%}
        new_line = '{{ layout.line_end | replace("\r", "\\r") | replace("\n", "\\n") }}'
        {%- else -%}
        strict_mode = false, null_padding = true, parallel = false
        {%- endif %}
    )
    {%- if not layout.line_end %}
    where {{ matches("concat(*columns('^cell_'))", '\\S') }}
    {%- endif %}
{%- endmacro %}


{% macro without_quotes(cell) -%}
    case
        when {{ cell }} not like '"%' then {{ cell }}
        when {{ matches_whole(cell, '"([^"]|"")*"') }}
            then nullif(replace(substr({{ cell }}, 2, length({{ cell }}) - 2), '""', '"'), '')
        else {{ cell }}
    end
{%- endmacro %}
