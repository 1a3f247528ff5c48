{% macro read_delimited(files, columns, required, defaults={}) -%}
    {%- for group in tideline.delimited_layouts(files, required) %}
    {%- set layout = group.layout -%}
    {%- set is_tabbed = layout.separator == '\t' -%}
    {%- set cells = {} -%}
    {%- for name in columns if name in layout.header -%}
        {%- if layout.header.count(name) > 1 -%}
            {%- do exceptions.raise_compiler_error(
                group.first_file ~ " has two columns named " ~ name ~ ". Nothing was loaded."
                ~ " Remove one, then run dbt build."
            ) -%}
        {%- endif -%}
        {%- do cells.update({name: 'cell_' ~ layout.header.index(name)}) -%}
    {%- endfor %}
    select * from (
        select
            {{ group.source_files }}[file_index::bigint + 1] as source_file
            {%- for name in columns %},
            {% if name not in cells -%}
                {{ tideline.text_literal(defaults[name]) if name in defaults else 'null' }}::text
            {%- elif is_tabbed -%}
                {{ tideline.without_quotes(cells[name]) }}
            {%- else -%}
                {{ cells[name] }}
            {%- endif %} as "{{ name }}"
            {%- endfor %}
        from read_csv(
            {{ group.read_paths }},
            columns = {
                {%- for _ in layout.header %}'cell_{{ loop.index0 }}': 'text', {% endfor -%}
            },
            auto_detect = false,
            hive_partitioning = false,
            compression = '{{ group.compression }}',
            header = true,
            skip = {{ layout.title_lines }},
            delim = '{{ layout.separator }}',
            {#- Hive writes tabs and never quotes, so there a quote may be part of the text. #}
            quote = '{{ "" if is_tabbed else '"' }}',
            escape = '{{ "" if is_tabbed else '"' }}',
            nullstr = ['', '\N'],
            {% if layout.line_end -%}
            new_line = '{{ layout.line_end | replace("\r", "\\r") | replace("\n", "\\n") }}'
            {%- else -%}
            strict_mode = false
            {%- endif %}
        )
    ) as cells
    where
        coalesce("{{ cells | join('", "') }}") is not null
        -- Files that were joined end to end repeat their header.
        and "{{ required[0] }}" is distinct from {{ tideline.text_literal(required[0]) }}
    union all
    {%- endfor %}
    select null::text as source_file {%- for name in columns %}, null::text as "{{ name }}"{% endfor %}
    where false
{%- endmacro %}


{% macro without_quotes(cell) -%}
    case
        when not starts_with({{ cell }}, '"') then {{ cell }}
        when regexp_full_match({{ cell }}, '"([^"]|"")*"')
            then nullif(replace({{ cell }}[2:-2], '""', '"'), '')
        else {{ cell }}
    end
{%- endmacro %}
