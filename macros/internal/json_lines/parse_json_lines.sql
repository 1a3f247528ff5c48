{% macro parse_json_lines(lines, fields) -%}
{%- set line_type = tideline.json_line_type(fields) -%}
with

-- One match proves that a line is JSON, with known fields of the right types. Only the other
-- lines need their shape worked out, which costs several times as much.
screened as (
    select
        *,
        case
            when {{ tideline.matches_whole('line', tideline.json_pattern_of(line_type)) }} then null
            else {{ tideline.json_shape('line', line_type) }}
        end as shape
    from {{ lines }}
),

decoded as (
    select
        *,
        {{ tideline.typed_json("case when shape = 'broken' then null else line end", line_type) }} as record
    from screened
),

flattened as (
    select
        *
        {%- for column, field in fields.items() %},
        record{% for key in field.path.split('.') %}.{{ adapter.quote(key) }}{% endfor %} as given_{{ column }}
        {%- endfor %}
    from decoded
)

select
    *,
    {%- for column, field in fields.items() %}
    {% if field.type is string -%}
        {{ tideline.canonical_value('given_' ~ column, field.type) }}
    {%- else -%}
        {{ tideline.canonical_set('given_' ~ column, field.type[0]) }}
    {%- endif %} as {{ column }},
    {%- endfor %}
    case
        when shape is null then null
        when shape = 'broken' then 'is not valid JSON'
        when shape not like '{{ "{%" }}' then 'is not a JSON object'
        {{ tideline.value_faults(fields) if not tideline.on_spark() }}
    end as line_fault
from flattened
{%- endmacro %}


{% macro json_shape(line, type) -%}
    {%- if tideline.on_spark() %}{{ return(spark_json_shape(line, type)) }}{% endif -%}
    case when json_valid({{ line }}) then json_structure({{ line }})::string else 'broken' end
{%- endmacro %}


{% macro value_faults(fields) -%}
    when length(regexp_replace(shape, '[^\[{]+', '', 'g')) > 1000
        then 'nests more than 1,000 lists and objects'
    {%- for column, field in fields.items() if field.type in ('integer', 'number') %}
    when
        not isfinite(given_{{ column }}::double)
        or coalesce(given_{{ column }}::double, 'nan')
        != try_cast(json_extract_string(line, '$.{{ field.path }}') as double)
        then 'has a value for {{ field.path }} that is not {{ tideline.json_types()[field.type].words }} of 64 bits'
    {%- endfor %}
    {#- The shape of a list of mixed types is that of a list of empty objects. #}
    {%- for path, type in tideline.json_paths_of(tideline.json_line_type(fields)).items() if '[0]' in path %}
    {%- set members = path.replace('[0]', '[*]') %}
    {%- if 'OBJECT' in type.found_as %}
    when not list_has_all(['OBJECT', 'NULL'], json_type(line, '{{ members }}'))
    {%- elif 'DOUBLE' in type.found_as %}
    when list_bool_or([
        not isfinite(number){{ ' or number % 1 != 0' if type.sql == 'bigint' }}
        for number in try_cast(json_extract_string(line, '{{ members }}') as double[])
    ])
    {%- else %}{% continue %}
    {%- endif %}
        then 'has a value for {{ path[2:].replace("[0]", "[]") }} that is not {{ type.words }}'
    {%- endfor %}
{%- endmacro %}
