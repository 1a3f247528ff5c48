{% macro read_page_summaries(files) -%}
    {%- set names = ['snapshot', 'wiki_db'] + tideline.page_summary_fields() | list -%}
    {%- set cell_types = tideline.sql_type({}.fromkeys(names, 'text')) -%}
    {%- set delimited = files | selectattr('file_format', 'in', ['csv', 'tsv']) | list -%}
    {%- set keys = tideline.spelled('json_keys(record)', spark='map_keys(record::map<string, variant>)') -%}
    {%- set json = files | rejectattr('file_format', 'in', ['csv', 'tsv']) | list -%}

    select
        source_file,
        {% for name in names %}cells.{{ name }}, {% endfor %}
        case
            when {{ tideline.spelled(tideline.may_have_other_keys(names), spark='true') }}
                then nullif({{ tideline.only_if(keys, 'key', 'not ' ~ tideline.is_one_of('key', names)) }}, {{ tideline.list_of([]) }})
        end as unknown_fields
    from (
        select
            source_file,
            record,
            {#- As text, because DuckDB would round 1.6 and take `true` for 1. #}
            {{ tideline.spelled(
                "from_json(record, '" ~ tojson(cell_types) ~ "')", spark='record::' ~ cell_types
            ) }} as cells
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
            when {{ tideline.is_one_of('source_file', group.files | map(attribute='source_file') | list) }}
                then {{ tideline.list_of([tideline.text_literals(unknown)]) }}
            {%- endif %}
            {%- endfor %}
            when false then {{ tideline.list_of([]) }}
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
