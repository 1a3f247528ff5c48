{% macro mart_parts(mart, by, versions) -%}
    select
        '{{ mart.identifier }}' as mart,
        '{{ mart.identifier }}' as relation,
        null::string as source,
        '{{ by }} = ''' || {{ by }} || '''' as row_filter,
        version,
        null::string as joined_on
    from {{ versions }}
{%- endmacro %}
