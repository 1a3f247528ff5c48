{# On Spark, a line's shape is the list of its fields that are unknown or of the wrong type. #}

{% macro spark_json_shape(line, type) -%}
    transform(array({{ tideline.json_value(line) }}), parsed ->
        case
            when parsed is null then 'broken'
            when try_cast(parsed as struct< >) is null then '[]'
            else to_json(named_struct('faults', sort_array(array_distinct({{ variant_faults('parsed', type) }}))))
        end
    )[0]
{%- endmacro %}


{% macro variant_faults(value, type, path='') -%}
    {%- set node = tideline.json_nodes_of(type)[0] -%}
    {%- set expected = node.words -%}
    {%- set found_as = {'VARCHAR': 'STRING', 'UBIGINT': 'BIGINT|DECIMAL|DOUBLE'}.get(node.found_as[0], node.found_as[0]) -%}
    {%- set member = 'member_' ~ path.count('[]') -%}
    case
        when {{ value }} is null or is_variant_null({{ value }}) then array()
        when
            not regexp_like(schema_of_variant({{ value }}), '^({{ found_as }})')
            {%- if type == 'integer' %} or not try_cast({{ value }} as bigint) <=> {{ value }}::double
            {%- elif type == 'number' %} or abs({{ value }}::double) = 'inf'::double{% endif %}
            then array(named_struct('field', '{{ path }}', 'expected', '{{ expected }}'))
        {%- if type is string %}
        else array()
        {%- elif type is mapping %}
        else concat(
            {%- for key, key_type in type.items() %}
            {{ variant_faults("variant_get(" ~ value ~ ", '$." ~ key ~ "')", key_type, (path ~ '.' ~ key).lstrip('.')) }},
            {%- endfor %}
            transform(
                array_except(map_keys({{ value }}::map<string, variant>), array({{ tideline.text_literals(type) }})),
                key -> named_struct('field', '{{ path ~ "." if path }}' || key, 'expected', null::string)
            )
        )
        {%- else %}
        else flatten(transform(
            {{ value }}::array<variant>, {{ member }} -> {{ variant_faults(member, type[0], path ~ '[]') }}
        ))
        {%- endif %}
    end
{%- endmacro %}


{% macro spark_shape_faults(records) -%}
    select shape, inline(from_json(shape, 'faults array<struct<field string, expected string>>').faults)
    from (select distinct shape from {{ records }} where shape is not null)
{%- endmacro %}
