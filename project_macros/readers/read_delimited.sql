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
            {%- else -%}
                {{ cell_text(cells[name], layout) }}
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
