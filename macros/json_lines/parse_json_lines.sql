{% macro parse_json_lines(lines, fields) -%}
{%- set line_type = tideline.json_line_type(fields) -%}
with

-- One match proves that a line is JSON, with known fields of the right types. Only the other
-- lines need their shape worked out, which costs several times as much.
screened as (
    select
        *,
        case
            when regexp_full_match(line, '{{ tideline.json_pattern_of(line_type) }}') then null
            when json_valid(line) then json_structure(line)::text
            else 'broken'
        end as shape
    from {{ lines }}
),

decoded as (
    select
        *,
        from_json(
            case when shape = 'broken' then null else line end,
            '{{ tojson(tideline.json_structure_of(line_type)) }}'
        ) as record
    from screened
),

flattened as (
    select
        * exclude (record)
        {%- for column, field in fields.items() %},
        record."{{ field.path.replace('.', '"."') }}" as {{ column }}
        {%- endfor %}
    from decoded
)

select
    * replace (
        {%- for column, field in fields.items() %}
        {% if field.type is string -%}
            {{ tideline.canonical_value(column, field.type) }}
        {%- else -%}
            {{ tideline.canonical_set(column, field.type[0]) }}
        {%- endif %} as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    ),
    case
        when shape is null then null
        when shape = 'broken' then 'is not valid JSON'
        when not starts_with(shape, '{') then 'is not a JSON object'
        when length(regexp_replace(shape, '[^\[{]+', '', 'g')) > 1000
            then 'nests more than 1,000 lists and objects'
        {%- for column, field in fields.items() if field.type in ('integer', 'number') %}
        when
            not isfinite({{ column }}::double)
            or coalesce({{ column }}::double, 'nan')
            != try_cast(json_extract_string(line, '$.{{ field.path }}') as double)
            then 'has a value for {{ field.path }} that is not {{ tideline.json_types()[field.type].words }} of 64 bits'
        {%- endfor %}
        {#- The shape of a list of mixed types is that of a list of empty objects. #}
        {%- for path, type in tideline.json_paths_of(line_type).items()
            if '[0]' in path and 'OBJECT' in type.found_as %}
        when not list_has_all(['OBJECT', 'NULL'], json_type(line, '{{ path.replace("[0]", "[*]") }}'))
            then 'has a value for {{ path[2:].replace("[0]", "[]") }} that is not an object'
        {%- endfor %}
    end as line_fault
from flattened
{%- endmacro %}
