{% macro list_of(values) -%}
    {%- set opening, closing = tideline.spelled('[]', spark=['array(', ')']) -%}
    {{ opening }}{{ values | join(', ') }}{{ closing }}
{%- endmacro %}


{% macro struct_of(fields) -%}
    {%- set opening, between, closing = tideline.spelled('{:}', spark=['named_struct(', ',', ')']) -%}
    {{ opening }}
    {%- for name, value in fields.items() %}{{ tideline.text_literal(name) }}{{ between }} {{ value }}{{ ', ' if not loop.last }}{% endfor -%}
    {{ closing }}
{%- endmacro %}


{% macro for_each(list, name, value) -%}
    {%- set form = tideline.spelled('list_transform({}, lambda {}: {})', spark='transform({}, {} -> {})') -%}
    {{ form.format(list, name, value) }}
{%- endmacro %}


{% macro only_if(list, name, condition) -%}
    {%- set form = tideline.spelled('list_filter({}, lambda {}: {})', spark='filter({}, {} -> {})') -%}
    {{ form.format(list, name, condition) }}
{%- endmacro %}


{% macro each_item(list, position, value) -%}
    {{ tideline.spelled(
        'generate_subscripts({0}, 1)::integer as {1}, unnest({0}) as {2}',
        spark='inline(transform({0}, (one, index) -> struct(index + 1, one))) as ({1}, {2})'
    ).format(list, position, value) }}
{%- endmacro %}


{% macro split_text(text, separator) -%}
    split({{ text }}, '{{ tideline.spelled(separator, spark='[' ~ separator ~ ']') }}')
{%- endmacro %}


{% macro join_list(list, separator) -%}
    {{ tideline.spelled('array_to_string', spark='array_join') }}({{ list }}, '{{ separator }}')
{%- endmacro %}


{% macro unnested(list) -%}
    {{ tideline.spelled('unnest', spark='explode') }}({{ list }})
{%- endmacro %}


{% macro has_repeats(list) -%}
    {#- For a short list, searching costs a third of what the hash table of list_unique does. -#}
    {{ tideline.spelled(
        'len({0}) > if(len({0}) <= 16, len(list_filter({0}, lambda one, nth: list_position({0}, one) = nth)), list_unique({0}))',
        spark='size({0}) > size(array_distinct({0}))'
    ).format(list) }}
{%- endmacro %}
