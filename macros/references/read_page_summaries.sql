{% macro read_page_summaries(files) -%}
    {%- set names = ['snapshot', 'wiki_db'] + tideline.page_summary_fields() | list -%}
    {%- set delimited = files | selectattr('file_format', 'in', ['csv', 'tsv']) | list -%}
    {%- set json = files | rejectattr('file_format', 'in', ['csv', 'tsv']) | list -%}

    select
        source_file,
        {% for name in names %}cells.{{ name }}, {% endfor %}
        case
            when {{ tideline.may_have_other_keys(names) }}
                then nullif(list_filter(json_keys(record), lambda key: key not in ('{{ names | join("', '") }}')), [])
        end as unknown_fields
    from (
        select
            source_file,
            record,
            {#- As text, because DuckDB would round 1.6 and take `true` for 1. #}
            json_transform(record, '{"{{ names | join('": "text", "') }}": "text"}') as cells
        from ({{ tideline.read_json_records(json) }})
    )

    {%- if delimited %}
    union all
    select
        *,
        case
            {%- for group in tideline.delimited_layouts(delimited, ['page_id']) %}
            {%- set unknown = group.layout.header | reject('in', names + ['']) | list %}
            {%- if unknown %}
            when source_file in {{ group.source_files }}
                then from_json({{ tideline.text_literal(tojson(unknown)) }}, '["text"]')
            {%- endif %}
            {%- endfor %}
            when false then []
        end as unknown_fields
    from ({{ tideline.read_delimited(delimited, columns=names, required=['page_id']) }})
    {%- endif %}
{%- endmacro %}


{% macro may_have_other_keys(names) -%}
    {#- Two cheap proofs that most lines have none. In a compact line, the known fields leave no
        room for another; in any line, they can be counted. -#}
    {%- set quoted = ['snapshot', 'wiki_db', 'page_title', 'revision_timestamp'] -%}
    case
        when
            strlen(record) - 1
            {%- for name in names %}
            - coalesce(strlen(cells.{{ name }}) + {{ name | length + (6 if name in quoted else 4) }}, 0)
            {%- endfor %} < 3
            then false
        else len(json_keys(record)) > 0
            {%- for name in names %} + (cells.{{ name }} is not null)::tinyint{% endfor %}
    end
{%- endmacro %}
