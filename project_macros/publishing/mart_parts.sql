{% macro mart_parts(mart, by, versions) -%}
    select
        '{{ mart.identifier }}' as mart,
        '{{ mart.identifier }}' as relation,
        null::string as source,
        '{{ by }} = ''' || {{ by }} || '''' as row_filter,
        version || '{{ code_version('model.' ~ project_name ~ '.' ~ mart.identifier) if execute }}' as version,
        null::string as joined_on
    from {{ versions }}
{%- endmacro %}
