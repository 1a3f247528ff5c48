{% macro canonical_list(list, type, all_sets=false, is_given=false) -%}
    nullif({{ tideline.json_of(tideline.canonical_value(list, type, all_sets, is_given)) }}, '[]')
{%- endmacro %}


{% macro canonical_value(value, type, all_sets=false, is_given=false, depth=1) -%}
    {%- if type is string -%}
        {%- set typed = tideline.typed_value(value, type) if is_given else value -%}
        {%- if type == 'number' -%}
            {{ typed }} + 0 {#- so that -0.0 is 0.0 #}
        {%- elif type.startswith('decimal') and depth > 1 -%}
            {{ typed }}::string {#- since JSON readers take a number for a float #}
        {%- else -%}
            {{ typed }}
        {%- endif -%}
    {%- elif type is mapping -%}
        {%- set fields = {} -%}
        {%- for key, key_type in type.items() -%}
            {%- do fields.update({key: tideline.canonical_value(
                value ~ '.' ~ tideline.quoted_name(key), key_type, all_sets, is_given, depth
            )}) -%}
        {%- endfor -%}
        {{ tideline.struct_of(fields) }}
    {%- else -%}
        {%- set member = 'member_' ~ depth -%}
        {%- set members = value if type[0] == 'text' else tideline.for_each(
            tideline.only_if(value, member, member ~ ' is not null'),
            member,
            tideline.canonical_value(member, type[0], all_sets, is_given, depth + 1)
        ) -%}
        {%- set sorted = tideline.sorted_list(members, type[0], all_sets or type[0] == 'text' or type[1:] == ['set']) -%}
        {{ sorted if depth == 1 else 'coalesce(' ~ sorted ~ ', ' ~ tideline.list_of([]) ~ ')' }}
    {%- endif -%}
{%- endmacro %}


{% macro sorted_list(list, member_type, is_set) -%}
    {#- Spark sorts an object with a null field first, and DuckDB last. -#}
    {%- set order = [] -%}
    {%- for key in member_type if member_type is mapping -%}
        {%- do order.append('one.`' ~ key ~ '` is null, one.`' ~ key ~ '`') -%}
    {%- endfor -%}
    {#- list_distinct builds a hash table for each list, which pays only for a long one. -#}
    {%- set searched = 'list_filter({0}, lambda one, nth: one is not null and list_position({0}, one) = nth)' -%}
    {%- set distinct = tideline.spelled(
        'if(len({0}) <= 16, ' ~ searched ~ ', list_distinct({0}))' if member_type == 'text' else 'list_distinct({0})',
        spark='array_distinct(array_compact({0}))'
    ) -%}
    {{ tideline.spelled(
        'list_sort({0})',
        spark='sort_array(transform({0}, one -> struct({1}, one))).one' if order else 'sort_array({0})'
    ).format(distinct.format(list) if is_set else list, order | join(', ')) }}
{%- endmacro %}
