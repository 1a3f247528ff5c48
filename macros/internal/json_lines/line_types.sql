{% macro json_pattern_of(type) %}
    {%- if type is string %}{{ return('(?:null|' ~ tideline.scalar_type(type).usual ~ ')') }}{% endif -%}
    {%- set members = [] -%}
    {%- if type is mapping -%}
        {%- for key, key_type in type.items() -%}
            {%- set written = key.replace('\\', '\\\\').replace('"', '\\"') -%}
            {%- do members.append('"' ~ modules.re.escape(written) ~ '": ?' ~ tideline.json_pattern_of(key_type)) -%}
        {%- endfor -%}
    {%- else -%}
        {%- do members.append(tideline.json_pattern_of(type[0])) -%}
    {%- endif -%}
    {%- set member, space = '(?:' ~ members | join('|') ~ ')', '[ \\t\\r\\n]*' -%}
    {%- set opening, closing = '{}' if type is mapping else '[]' -%}
    {{ return(
        '(?:null|\\' ~ opening ~ space ~ '(?:' ~ member ~ '(?:,' ~ space ~ member ~ ')*' ~ space ~ ')?\\' ~ closing ~ ')'
    ) }}
{% endmacro %}


{% macro json_nodes_of(type, path='$', field='') %}
    {#- A shape gives `{}` as JSON. -#}
    {%- set kind = tideline.scalar_type(type) if type is string
        else {'found_as': ['OBJECT', 'JSON'], 'words': 'an object'} if type is mapping
        else {'found_as': ['ARRAY'], 'words': 'a list'} -%}
    {%- set nodes = [{'path': path, 'field': field, 'names': type | list if type is mapping else [],
        'found_as': kind.found_as, 'words': kind.words}] -%}
    {%- if type is mapping -%}
        {%- for name, inner in type.items() -%}
            {%- set quoted = '"' ~ name.replace('\\', '\\\\').replace('"', '\\"') ~ '"' -%}
            {%- do nodes.extend(tideline.json_nodes_of(inner, path ~ '.' ~ quoted, field ~ '.' ~ name if field else name)) -%}
        {%- endfor -%}
    {%- elif type is not string -%}
        {%- do nodes.extend(tideline.json_nodes_of(type[0], path ~ '[0]', field ~ '[]')) -%}
    {%- endif -%}
    {{ return(nodes) }}
{% endmacro %}
