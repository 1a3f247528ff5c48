{% macro read_page_summaries(files) -%}
    {%- set names = ['snapshot', 'wiki_db'] + tideline.page_summary_fields() | list -%}
    {%- set cell_types = tideline.sql_type({}.fromkeys(names, 'text')) -%}
    {%- set delimited = files | selectattr('file_format', 'in', ['csv', 'tsv']) | list -%}
    {%- set json = files | rejectattr('file_format', 'in', ['csv', 'tsv']) | list -%}
    {#- Faster than `in`, and a file with one new field takes this path on every line. -#}
    {%- set is_unknown = 'not array_contains(' ~ tideline.list_of([tideline.text_literals(names)]) ~ ', key)' -%}

    select
        source_file,
        {% for name in names %}cells.{{ name }}, {% endfor %}
        case
            when {{ tideline.spelled('len', spark='size') }}(keys) > 0
                {%- for name in names %} + (cells.{{ name }} is not null)::tinyint{% endfor %}
                then nullif({{ tideline.only_if('keys', 'key', is_unknown) }}, {{ tideline.list_of([]) }})
        end as unknown_fields
    from (
        select
            *,
            {{ tideline.spelled(
                'case when ' ~ tideline.has_room_for_other_keys(names) ~ ' then json_keys(record) end',
                spark='map_keys(record::map<string, variant>)'
            ) }} as keys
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


{% macro has_room_for_other_keys(names) -%}
    {#- In a compact line, the known fields account for every byte. -#}
    {%- set quoted = ['snapshot', 'wiki_db', 'page_title', 'revision_timestamp'] -%}
    strlen(record) - 1
    {%- for name in names %}
    - coalesce(strlen(cells.{{ name }}) + {{ name | length + (6 if name in quoted else 4) }}, 0)
    {%- endfor %} >= 3
{%- endmacro %}
