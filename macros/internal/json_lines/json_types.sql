{% macro json_types() %}
    {#- `usual` is the spelling that needs no closer look: no surrogate pair, exponent or overflow. -#}
    {{ return({
        'text': {
            'sql': 'string',
            'found_as': ['VARCHAR'],
            'words': 'text',
            'usual': '"(?:[^"\\\\\\x00-\\x1f]|\\\\["\\\\/bfnrt]|\\\\u[0-9a-cA-CefEF][0-9a-fA-F]{3})*"',
        },
        'integer': {
            'sql': 'bigint',
            'found_as': ['UBIGINT', 'BIGINT', 'HUGEINT', 'DOUBLE'],
            'words': 'a whole number',
            'usual': '-?(?:0|[1-9]\\d{0,17})',
        },
        'number': {
            'sql': 'double',
            'found_as': ['UBIGINT', 'BIGINT', 'HUGEINT', 'DOUBLE'],
            'words': 'a number',
            'usual': '-?(?:0|[1-9]\\d{0,17})(?:\\.\\d+)?',
        },
        'boolean': {
            'sql': 'boolean',
            'found_as': ['BOOLEAN'],
            'words': 'true or false',
            'usual': 'true|false',
        },
    }) }}
{% endmacro %}


{% macro json_line_type(fields) %}
    {%- set line_type = {} -%}
    {%- for field in fields.values() -%}
        {%- set keys = field.path.split('.') -%}
        {%- set cursor = namespace(object=line_type) -%}
        {%- for key in keys[:-1] %}{% set cursor.object = cursor.object.setdefault(key, {}) %}{% endfor -%}
        {%- do cursor.object.update({keys[-1]: field.type}) -%}
    {%- endfor -%}
    {{ return(line_type) }}
{% endmacro %}


{% macro json_pattern_of(type) %}
    {%- if type is string %}{{ return('(?:null|' ~ tideline.json_types()[type].usual ~ ')') }}{% endif -%}
    {%- set members = [] -%}
    {%- if type is mapping -%}
        {%- for key, key_type in type.items() -%}
            {%- do members.append('"\\Q' ~ key ~ '\\E": ?' ~ tideline.json_pattern_of(key_type)) -%}
        {%- endfor -%}
    {%- else -%}
        {%- do members.append(tideline.json_pattern_of(type[0])) -%}
    {%- endif -%}
    {%- set member = '(?:' ~ members | join('|') ~ ')' -%}
    {%- set opening, closing = '{}' if type is mapping else '[]' -%}
    {{ return(
        '(?:null|\\' ~ opening ~ '(?:' ~ member ~ '(?:, ?' ~ member ~ ')*)?\\' ~ closing ~ ')'
    ) }}
{% endmacro %}


{% macro json_paths_of(type, path='$') %}
    {%- set paths = {} -%}
    {%- if type is string -%}
        {%- do paths.update({path: tideline.json_types()[type]}) -%}
    {%- elif type is mapping -%}
        {#- A shape gives `{}` as JSON. -#}
        {%- do paths.update({path: {'found_as': ['OBJECT', 'JSON'], 'words': 'an object'} }) -%}
        {%- for key, key_type in type.items() -%}
            {%- do paths.update(tideline.json_paths_of(key_type, path ~ '.' ~ key)) -%}
        {%- endfor -%}
    {%- else -%}
        {%- do paths.update({path: {'found_as': ['ARRAY'], 'words': 'a list'} }) -%}
        {%- do paths.update(tideline.json_paths_of(type[0], path ~ '[0]')) -%}
    {%- endif -%}
    {{ return(paths) }}
{% endmacro %}
