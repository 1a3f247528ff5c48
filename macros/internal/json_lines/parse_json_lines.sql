{% macro parsed_lines(lines, dump) -%}
{%- set structs = dump.structs -%}
-- One match proves that a line is JSON, with known fields of the right types. Only the other
-- lines need their shape worked out, which costs several times as much.
screened as (
    select
        *,
        case
            when {{ tideline.matches_whole('line', tideline.json_pattern_of(dump.line_type)) }} then null
            else {{ tideline.json_shape('line', dump.line_type) }}
        end as shape
    from {{ lines }}
),

decoded as (
    select
        *,
        {%- for struct in structs %}
        {{ tideline.typed_json(
            "case when shape is null then line when shape != 'broken' then " ~ tideline.with_long_numbers_quoted('line', all='any' in dump.types) ~ " end",
            struct,
            form='given'
        ) }} as record_{{ loop.index }},
        {%- endfor %}
        {{ tideline.field_names("if(shape = 'broken', null, line)") }} as names
    from screened
),

flattened as (
    select
        *
        {%- for field in dump.fields %},
        {{ 'coalesce' if field.paths[1:] }}(
            {%- for path in field.paths -%}
                {%- for struct in structs %}{{ 'record_' ~ loop.index if path[0] in struct }}{% endfor -%}
                {% for key in path %}.{{ tideline.quoted_name(key) }}{% endfor %}{{ ', ' if not loop.last }}
            {%- endfor -%}
        ) as given_{{ loop.index }}
        {%- endfor %}
    from decoded
),

-- Each value in its type and in one spelling, and each list sorted.
typed as (
    select
        *
        {%- for field in dump.fields %},
        {%- set given = 'given_' ~ loop.index %}
        {% if field.rule -%}
            {{ field.rule.replace('{value}', given) }}
        {%- elif field.is_list -%}
            {{ tideline.canonical_list(given, field.type, is_given=true) }}
        {%- else -%}
            {{ tideline.canonical_value(given, field.type, is_given=true) }}
        {%- endif %} as {{ field.stored }}
        {%- endfor %}
    from flattened
),

-- A line with a fault stops the build, before anything is stored.
checked as (
    select
        part,
        line_hash,
        {{ dump.fields | map(attribute='stored') | join(', ') }},
        shape,
        case
            when shape = 'broken' then 'is not valid JSON'
            when shape not like '{{ "{%" }}' then 'is not a JSON object'
            when {{ tideline.has_repeats('names') }} then 'gives one field twice'
            {{ tideline.hidden_shape_faults(dump.line_type) if not tideline.on_spark() }}
            {%- for field in dump.fields %}
            {%- set given = 'given_' ~ loop.index %}
            {%- for condition, fault in tideline.value_faults(given, field.type, field.name) %}
            when {{ condition }} then {{ tideline.text_literal(fault) }}
            {%- endfor %}
            {%- if field.is_key %}
            when {{ given }} is null then {{ tideline.text_literal('has no ' ~ field.names | join(' or ')) }}
            {%- endif %}
            {%- if field.rule %}
            when {{ given }} is not null and {{ field.stored }} is null
                then {{ tideline.text_literal('has an invalid ' ~ field.called) }}
            {%- endif %}
            {%- endfor %}
        end as fault
    from typed
)
{%- endmacro %}


{% macro json_shape(line, type) -%}
    {%- if tideline.on_spark() %}{{ return(spark_json_shape(line, type)) }}{% endif -%}
    case when json_valid({{ line }}) then json_structure({{ line }})::string else 'broken' end
{%- endmacro %}


{% macro hidden_shape_faults(line_type) -%}
    when length(shape) > 2000 and {{ tideline.depth_of('shape') }} > 1000 then 'nests more than 1,000 lists and objects'
    {#- The shape of a list of mixed types is that of a list of empty objects. #}
    {%- for node in tideline.json_nodes_of(line_type) if '[0]' in node.path and node.words == 'an object' %}
    when
        contains(shape, '"JSON"')
        and not list_has_all(['OBJECT', 'NULL'], json_type(line, {{ tideline.text_literal(node.path.replace('[0]', '[*]')) }}))
        then {{ tideline.text_literal('has a value for ' ~ node.field ~ ' that is not an object') }}
    {%- endfor %}
{%- endmacro %}


{% macro depth_of(json) -%}
    {#- Where the nth opening bracket is the pth bracket of all, p - n have closed before it. -#}
    {%- set brackets = "regexp_replace(" ~ json ~ ", '\"(?:[^\"\\\\]|\\\\.)*\"|[^\\[\\]{}\"]+', '', 'g')" -%}
    list_max([
        n - (p - n)
        for p, n in [p for bracket, p in string_split({{ brackets }}, '') if bracket in ('[', '{')]
    ])
{%- endmacro %}


{% macro value_faults(given, type, name, depth=1) %}
    {%- set faults = [] -%}
    {%- if type in ('text', 'boolean', 'json', 'any') or type in ('integer', 'number') and tideline.on_spark() -%}
        {#- The shape tells all. -#}
    {%- elif type is string -%}
        {%- set is_unusual = '' if type in ('date', 'timestamp')
            else '(shape is not null or ' ~ tideline.typed_value(given, type) ~ ' is null) and ' if '(' in type
            else 'shape is not null and ' -%}
        {%- set fault = 'has a value for ' ~ name ~ ' that is not ' ~ tideline.scalar_type(type).words -%}
        {%- set condition = is_unusual ~ tideline.is_altered(given, type) -%}
        {%- if type == 'number' -%}
            {%- do faults.append([
                condition ~ ' and isfinite(try_cast(' ~ given ~ ' as double))',
                'has a value for ' ~ name ~ ' that the type number would round (declare it integer or decimal(p,s))',
            ]) -%}
        {%- endif -%}
        {%- do faults.append([condition, fault]) -%}
    {%- elif type is mapping -%}
        {%- for key, inner in type.items() -%}
            {%- do faults.extend(tideline.value_faults(given ~ '.' ~ tideline.quoted_name(key), inner, name ~ '.' ~ key, depth)) -%}
        {%- endfor -%}
    {%- else -%}
        {%- set member = 'member_' ~ depth -%}
        {%- for condition, fault in tideline.value_faults(member, type[0], name ~ '[]', depth + 1) -%}
            {%- do faults.append(['array_contains(' ~ tideline.for_each(given, member, condition) ~ ', true)', fault]) -%}
        {%- endfor -%}
    {%- endif -%}
    {{ return(faults) }}
{% endmacro %}
