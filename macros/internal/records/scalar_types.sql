{% macro scalar_types() %}
    {#- `given` is the type in which a value leaves the JSON reader, which would round a number
        without a word. `usual` is the spelling that needs no closer look: no surrogate pair,
        exponent or overflow, and no more digits than programs print of a float. -#}
    {%- set text = '"(?:[^"\\\\\\x00-\\x1f]|\\\\["\\\\/bfnrt]|\\\\u[0-9a-cA-CefEF][0-9a-fA-F]{3})*"' -%}
    {%- set numbers = ['UBIGINT', 'BIGINT', 'HUGEINT', 'DOUBLE'] -%}
    {%- set on_spark = tideline.on_spark() -%}
    {{ return({
        'text': {'sql': 'string', 'given': 'string', 'found_as': ['VARCHAR'], 'words': 'text', 'usual': text},
        'integer': {
            'sql': 'bigint', 'given': 'bigint' if on_spark else 'string', 'found_as': numbers,
            'words': 'a whole number of 64 bits', 'usual': '-?(?:0|[1-9]\\d{0,17})',
        },
        'number': {
            'sql': 'double', 'given': 'double' if on_spark else 'string', 'found_as': numbers,
            'words': 'a number',
            'usual': '-?(?:0(?:\\.0{0,3}\\d{1,17})?|[1-9](?:\\d{0,14}|\\.\\d{1,16}|\\d\\.\\d{1,15}|\\d\\d\\.\\d{1,14}|\\d{3,8}\\.\\d{1,8}))',
        },
        'boolean': {
            'sql': 'boolean', 'given': 'boolean', 'found_as': ['BOOLEAN'], 'words': 'true or false',
            'usual': 'true|false',
        },
        'date': {
            'sql': 'date', 'given': 'string', 'found_as': ['VARCHAR'], 'words': 'a date, as in 2024-06-30',
            'usual': text,
        },
        'timestamp': {
            'sql': 'timestamp', 'given': 'string', 'found_as': ['VARCHAR'],
            'words': 'a time in whole microseconds, as in 2024-06-30 13:05:00+02:00', 'usual': text,
        },
        'decimal': {'given': 'string', 'found_as': numbers},
        'json': {
            'sql': 'json', 'given': 'json', 'found_as': numbers + ['VARCHAR', 'BOOLEAN', 'ARRAY', 'OBJECT', 'JSON'],
            'words': 'JSON', 'usual': text,
        },
        'any': {
            'sql': 'string', 'given': 'string', 'found_as': numbers + ['VARCHAR', 'BOOLEAN', 'ARRAY', 'OBJECT', 'JSON'],
            'words': 'JSON', 'usual': text ~ '|0|-?[1-9]\\d{0,17}',
        },
    }) }}
{% endmacro %}


{% macro scalar_type(type) %}
    {%- set known = tideline.scalar_types()[type.split('(')[0]] -%}
    {%- if '(' not in type %}{{ return(known) }}{% endif -%}
    {#- A usual decimal fits its type, and the float as which the JSON reader takes it. -#}
    {%- set precision, scale = modules.re.findall('\\d+', type) | map('int') | list -%}
    {%- set whole, places = [precision - scale, 9] | min, [scale, 6] | min -%}
    {%- set usual = '-?(?:0' ~ ('|[1-9]\\d{0,' ~ (whole - 1) ~ '}' if whole else '') ~ ')'
        ~ '(?:\\.' ~ ('\\d{1,' ~ places ~ '}' if places else '0') ~ '0{0,6})?' -%}
    {{ return(dict(known, sql=type, words='a number that fits ' ~ type, usual=usual)) }}
{% endmacro %}


{% macro typed_value(given, type) -%}
    {%- if type in ('text', 'boolean') -%}
        {{ given }}
    {%- elif type == 'any' -%}
        {{ tideline.as_spelled(given) }}
    {%- elif type == 'json' -%}
        {{ tideline.with_long_numbers_unquoted(given) }}::json
    {%- elif type in ('date', 'timestamp') -%}
        ({{ tideline.utc_timestamp(given, is_date=type == 'date') }})::{{ type }}
    {%- elif type.startswith('decimal') -%}
        {#- DuckDB wants room for the 9 of 9.4e-05 before it looks at the exponent. -#}
        coalesce(
            try_cast({{ given }} as {{ type }}),
            try_cast(try_cast({{ given }} as decimal(38, {{ type[:-1].split(',')[1] }})) as {{ type }})
        )
    {%- else -%}
        try_cast({{ given }} as {{ tideline.scalar_type(type).sql }})
    {%- endif -%}
{%- endmacro %}


{% macro is_altered(given, type) -%}
    {%- set typed = tideline.typed_value(given, type) -%}
    {%- set digits = tideline.significant_digits(given) -%}
    {{ given }} is not null and (
    {%- if type == 'date' -%}
        case
            when length({{ given }}) = 10 and try_cast({{ given }} as date)::string = {{ given }} then false
            else {{ tideline.utc_timestamp(given, is_date=true) }} != {{ typed }} or {{ typed }} is null
        end
    {%- elif type == 'timestamp' -%}
        {{ typed }} is null or {{ tideline.matches(given, '\\.\\d{6}\\d*[1-9]') }}
    {%- elif type == 'number' -%}
        {#- A float holds any 15 digits. It also stands for the 17 that programs print of it, but
            not in a large amount, where they are cents. -#}
        case
            when not coalesce(isfinite({{ typed }}), false) then true
            when {{ typed }} = 0 then {{ digits }} != ''
            when length({{ digits }}) <= if(abs({{ typed }}) < 1e9, 17, 15) then false
            else {{ digits }} not in (
                {{ tideline.significant_digits(typed ~ '::string') }},
                {{ tideline.significant_digits("printf('%.' || least(length(" ~ digits ~ ") - 1, 99) || 'e', " ~ typed ~ ")") }}
            )
        end
    {%- else -%}
        {{ digits }} is distinct from {{ tideline.significant_digits(typed ~ '::string') }}
    {%- endif -%}
    )
{%- endmacro %}


{% macro significant_digits(number) -%}
    trim(both '0' from {{ tideline.without(number, '[eE].*|\\D') }})
{%- endmacro %}
