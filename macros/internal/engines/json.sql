{% macro json_of(value) -%}
    {{ tideline.spelled('to_json({})::string', spark="to_json({}, map('ignoreNullFields', 'false'))").format(value) }}
{%- endmacro %}


{% macro json_value(text) -%}
    {#- Spark stops reading after the first value. Inside brackets, what follows it is an error. -#}
    {{ tideline.spelled(
        text, spark="variant_get(try_parse_json('[{\"v\":' || " ~ text ~ " || '}]'), '$[0].v')"
    ) }}
{%- endmacro %}


{% macro typed_json(text, type, form='sql') -%}
    {%- set sql_type = tideline.sql_type(type, form) -%}
    {{ tideline.spelled(
        'from_json(' ~ text ~ ', ' ~ tideline.text_literal(tojson(sql_type)) ~ ')',
        spark='try_cast(try_parse_json(' ~ text ~ ') as ' ~ sql_type ~ ')'
    ) }}
{%- endmacro %}


{% macro sql_type(type, form='sql') %}
    {%- set list, struct, map = tideline.spelled(
        ['{}[]', 'struct({})', 'map({})'], spark=['array<{}>', 'struct<{}>', 'map<{}>']
    ) -%}
    {%- if type is string and type.endswith(' by name') -%}
        {{ return(map.format('string, ' ~ tideline.sql_type(type.removesuffix(' by name')))) }}
    {%- endif -%}
    {%- if type is string %}{{ return(tideline.scalar_type(type)[form]) }}{% endif -%}
    {%- if type is not mapping %}{{ return(list.format(tideline.sql_type(type[0], form))) }}{% endif -%}
    {%- set fields = [] -%}
    {%- for key, key_type in type.items() -%}
        {%- do fields.append(tideline.quoted_name(key) ~ ' ' ~ tideline.sql_type(key_type, form)) -%}
    {%- endfor -%}
    {{ return(struct.format(fields | join(', '))) }}
{% endmacro %}


{% macro json_array_of(values) -%}
    {{ tideline.spelled(
        'json_array(' ~ values | join(', ') ~ ')::string',
        spark='to_json(array((' ~ values | join(')::variant, (') ~ ')::variant))'
    ) }}
{%- endmacro %}


{% macro field_names(text) -%}
    {#- Spark takes an object that repeats a name for no JSON at all. -#}
    {{ tideline.spelled('json_keys({})', spark='array()').format(text) }}
{%- endmacro %}
