{% macro item(list, position) -%}
    {{ spelled('list_extract', spark='try_element_at') }}({{ list }}, {{ position }})
{%- endmacro %}


{% macro let(name, value) -%}
    {{ item(for_each(list_of([value]), name, caller()), 1) }}
{%- endmacro %}


{% macro split_text(text, separator) -%}
    split({{ text }}, '{{ spelled(separator, spark='[' ~ separator ~ ']') }}')
{%- endmacro %}


{% macro join_list(list, separator) -%}
    {{ spelled('array_to_string', spark='array_join') }}({{ list }}, '{{ separator }}')
{%- endmacro %}


{% macro total_of(list) -%}
    {{ spelled(
        'case when {0} is not null then coalesce(list_sum({0}), 0) end',
        spark='aggregate({0}, 0L, (total, one) -> total + coalesce(one, 0))'
    ).format(list) }}
{%- endmacro %}


{% macro collected(value) -%}
    {{ spelled(
        'list_sort(list({0}) filter (where {0} is not null))',
        spark='nullif(sort_array(collect_list({0})), array())'
    ).format(value) }}
{%- endmacro %}


{% macro unnested(list) -%}
    {{ spelled('unnest', spark='explode') }}({{ list }})
{%- endmacro %}
