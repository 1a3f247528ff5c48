{% macro mart_parts(name, by, versions, files_of=none) -%}
    -- depends on {{ ref(name) }}
    select
        '{{ name }}' as mart,
        '{{ files_of or name }}' as relation,
        '{{ by }} = ''' || {{ by }} || '''' as row_filter,
        version
    from {{ versions }}
{%- endmacro %}
