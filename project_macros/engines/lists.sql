{% macro item(list, position) -%}
    {{ spelled('list_extract', spark='try_element_at') }}({{ list }}, {{ position }})
{%- endmacro %}


{% macro let(name, value) -%}
    {{ item(for_each(list_of([value]), name, caller()), 1) }}
{%- endmacro %}


{% macro total_of(list) -%}
    {{ spelled(
        'case when {0} is not null then coalesce(list_sum({0}), 0) end',
        spark='aggregate({0}, 0L, (total, one) -> total + coalesce(one, 0))'
    ).format(list) }}
{%- endmacro %}
