{% macro each_entry(map) -%}
    unnest(map_entries({{ map }}))
{%- endmacro %}


{% macro each_item(list, position, value) -%}
    generate_subscripts({{ list }}, 1) as {{ position }},
    unnest({{ list }}) as {{ value }}
{%- endmacro %}


{% macro total_of(list) -%}
    case when {{ list }} is not null then coalesce(list_sum({{ list }}), 0) end
{%- endmacro %}


{% macro row_fingerprint(alias) -%}
    hash({{ alias }})
{%- endmacro %}
