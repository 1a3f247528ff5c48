{% macro mart_parts(mart, by, versions, files_of=none) -%}
    select
        '{{ mart.identifier }}' as mart,
        '{{ (files_of or mart).identifier }}' as relation,
        '{{ by }} = ''' || {{ by }} || '''' as row_filter,
        version
    from {{ versions }}
{%- endmacro %}
