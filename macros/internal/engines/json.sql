{% macro json_of(value) -%}
    {{ tideline.spelled('to_json({})::string', spark="to_json({}, map('ignoreNullFields', 'false'))").format(value) }}
{%- endmacro %}


{% macro json_value(text) -%}
    {#- Spark stops reading after the first value. Inside brackets, what follows it is an error. -#}
    {{ tideline.spelled(
        text, spark="variant_get(try_parse_json('[{\"v\":' || " ~ text ~ " || '}]'), '$[0].v')"
    ) }}
{%- endmacro %}


{% macro typed_json(text, type) -%}
    {{ tideline.spelled(
        "from_json(" ~ text ~ ", '" ~ tojson(tideline.sql_type(type)) ~ "')",
        spark='try_cast(try_parse_json(' ~ text ~ ') as ' ~ tideline.sql_type(type) ~ ')'
    ) }}
{%- endmacro %}


{% macro sql_type(type) %}
    {%- set list, struct, map = tideline.spelled(
        ['{}[]', 'struct({})', 'map({})'], spark=['array<{}>', 'struct<{}>', 'map<{}>']
    ) -%}
    {%- if type is string and type.endswith(' by name') -%}
        {{ return(map.format('string, ' ~ tideline.sql_type(type.removesuffix(' by name')))) }}
    {%- endif -%}
    {%- if type is string %}{{ return(tideline.json_types()[type].sql) }}{% endif -%}
    {%- if type is not mapping %}{{ return(list.format(tideline.sql_type(type[0]))) }}{% endif -%}
    {%- set fields = [] -%}
    {%- for key, key_type in type.items() -%}
        {%- do fields.append(adapter.quote(key) ~ ' ' ~ tideline.sql_type(key_type)) -%}
    {%- endfor -%}
    {{ return(struct.format(fields | join(', '))) }}
{% endmacro %}
