{% macro read_page_summaries(files) -%}
    {%- set names = ['snapshot', 'wiki_db'] + page_summary_fields() | list -%}
    {%- set cell_types = sql_type({}.fromkeys(names, 'text')) -%}
    {%- set columns = {'snapshot': 'time', 'wiki_db': 'text'} -%}
    {%- for name, kind in page_summary_fields().items() %}{% do columns.update({name: 'whole' if kind == 'count' else kind}) %}{% endfor -%}
    {%- set scans = scan_files(files, columns, required=['page_id']) -%}
    {#- Faster than `in`, and a file with one new field takes this path on every line. -#}
    {%- set is_unknown = 'not array_contains(' ~ list_of([text_literals(names)]) ~ ', key)' -%}

    select
        source_file,
        {% for name in names %}cells.{{ name }}, {% endfor %}
        case
            {#- Spark refuses a repeated field as it parses, and DuckDB would take the first. #}
            when {{ spelled('len(keys) > list_unique(keys)', spark='false') }} then {{ refuse(
                "'page_summaries/' || source_file || ': page ' || left(coalesce(cells.page_id, '?'), 80) || ' has a field twice'"
            ) }}
            when {{ spelled('len', spark='size') }}(keys) > 0
                {%- for name in names %} + (cells.{{ name }} is not null)::tinyint{% endfor %}
                then nullif({{ only_if('keys', 'key', is_unknown) }}, {{ list_of([]) }})
        end as unknown_fields
    from (
        select
            *,
            {{ spelled(
                'case when ' ~ has_room_for_other_keys('record', 'cells', names) ~ ' then json_keys(record) end',
                spark='map_keys(record::map<string, variant>)'
            ) }} as keys
        from (
            select
                source_file,
                record,
                {#- As text, because DuckDB would round 1.6 and take `true` for 1. #}
                {{ spelled(
                    "from_json(record, '" ~ tojson(cell_types) ~ "')", spark='record::' ~ cell_types
                ) }} as cells
            from (
                {{ scanned_records(scans, 'page_summaries', scans.partitions) }}
                {%- for group in typed_groups(scans.typed, names) %}
                union all
                {{ read_typed_records(group.files) }}
                {%- endfor %}
            )
        )
    )

    {%- if scans.cells %}
    union all
    select
        *,
        case
            {%- for group in scans.cells if group.unknown %}
            when {{ is_one_of('source_file', group.files | map(attribute='source_file') | list) }}
                then {{ list_of([text_literals(group.unknown)]) }}
            {%- endfor %}
            when false then {{ list_of([]) }}
        end as unknown_fields
    from ({{ scanned_cells(scans) }})
    {%- endif %}
{%- endmacro %}


{% macro has_room_for_other_keys(record, cells, names) -%}
    {#- In a compact line, the known fields account for every byte. -#}
    {%- set quoted = ['snapshot', 'wiki_db', 'page_title', 'revision_timestamp'] -%}
    strlen({{ record }}) - 1
    {%- for name in names %}
    - coalesce(strlen({{ cells }}.{{ name }}) + {{ name | length + (6 if name in quoted else 4) }}, 0)
    {%- endfor %} >= 3
{%- endmacro %}
