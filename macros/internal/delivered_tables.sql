{% macro delivered_tables(given) %}
    {%- set known = [
        'relation', 'table', 'key', 'compare', 'ignore', 'keyless', 'max_shrink', 'max_loss', 'types', 'indexes',
        'keep_missing', 'mark_missing', 'stamp',
    ] -%}
    {%- set tables = [] -%}
    {%- for one in given -%}
        {%- set options = {'relation': one} if one.identifier is defined else one -%}
        {%- if options is not mapping or not options.get('relation') or options | reject('in', known) | list -%}
            {%- do exceptions.raise_compiler_error(
                "Each table that deliver takes along is a ref(…), or a dict of " ~ known | join(', ') ~ "."
            ) -%}
        {%- endif -%}
        {%- if options.get('types', {}) is not mapping or options.get('indexes') is string or options.get('indexes') is mapping -%}
            {%- do exceptions.raise_compiler_error("deliver's types are a dict, and its indexes a list.") -%}
        {%- endif -%}
        {%- if options.get('keep_missing', false) is not boolean
            or [options.get('mark_missing'), options.get('stamp')] | select | reject('string') | list -%}
            {%- do exceptions.raise_compiler_error(
                "deliver's keep_missing is true or false, and its mark_missing and stamp each name a column."
            ) -%}
        {%- endif -%}
        {%- do tables.append(dict(
            options,
            relation=tideline.local_relation(options.relation),
            table=options.get('table') or options.relation.identifier
        )) -%}
    {%- endfor -%}
    {{ return(tables) }}
{% endmacro %}
