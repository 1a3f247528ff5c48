{% macro delimited_layouts(files, columns, required) %}
    {%- if not files %}{{ return([]) }}{% endif -%}
    {%- set query -%}
        select
            layout,
            files,
            list_filter({{ columns }}, lambda one: len(list_filter(layout.header, lambda name: name = one)) > 1)[1]
                as repeated,
            coalesce(layout.problem, 'has two columns named ' || repeated) as problem,
            case when problem is not null then {{ refuse("first_file || ' ' || problem") }} end as refusal
        from (
            select
                find_delimited_layout(path, {{ required }}) as layout,
                path ilike '%.gz' as is_gzipped,
                min(folder || '/' || file_name) as first_file,
                list(files order by source_file) as files
            from {{ local_file_rows(files) }}
            group by all
        )
        order by first_file
    {%- endset -%}
    {{ return(local_rows(query)) }}
{% endmacro %}
