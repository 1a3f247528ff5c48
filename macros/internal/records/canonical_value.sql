{% macro canonical_value(value, type, depth=1) -%}
    {%- if type == 'number' -%}
        case when {{ value }} = 0 then 0 else {{ value }} end {#- so that -0.0 is 0.0 #}
    {%- elif type is string -%}
        {{ value }}
    {%- elif type is mapping -%}
        {%- set fields = {} -%}
        {%- for key, key_type in type.items() -%}
            {%- do fields.update({key: tideline.canonical_value(value ~ '.' ~ adapter.quote(key), key_type, depth)}) -%}
        {%- endfor -%}
        {{ tideline.struct_of(fields) }}
    {%- else -%}
        {%- set member = 'member_' ~ depth -%}
        {%- set members = value if type[0] == 'text' else tideline.for_each(
            tideline.only_if(value, member, member ~ ' is not null'),
            member,
            tideline.canonical_value(member, type[0], depth + 1)
        ) -%}
        {%- set sorted = tideline.sorted_set(members, type[0]) -%}
        {{ sorted if depth == 1 else 'coalesce(' ~ sorted ~ ', ' ~ tideline.list_of([]) ~ ')' }}
    {%- endif -%}
{%- endmacro %}


{% macro sorted_set(list, member_type) -%}
    {#- Spark sorts an object with a null field first, and DuckDB last. -#}
    {%- set order = [] -%}
    {%- for key in member_type if member_type is mapping -%}
        {%- do order.append('one.`' ~ key ~ '` is null, one.`' ~ key ~ '`') -%}
    {%- endfor -%}
    {{ tideline.spelled(
        'list_sort(list_distinct({0}))',
        spark='sort_array(transform(array_distinct({0}), one -> struct({1}, one))).one' if order
            else 'sort_array(array_distinct(array_compact({0})))'
    ).format(list, order | join(', ')) }}
{%- endmacro %}
