{% macro spark_files(files, format, options) -%}
    {#- Through numbered links, since Hadoop takes a path for a pattern and can skip it silently. -#}
    select
        element_at(
            array({{ tideline.text_literals(files | map(attribute='source_file')) }}),
            substring_index(_metadata.file_name, '-', 1)::int
        ) as source_file,
        *
    from {{ format }}.{{ adapter.link_files(files | map(attribute='path') | list) }} with ({{ options }})
{%- endmacro %}


{% macro spark_lines(files, whole=false) -%}
    {%- if files[0].file_name.endswith('/') -%}
        {{ read_partitions(files, as_json=true) }}
    {%- else -%}
    select
        source_file,
        if(
            is_valid_utf8(value),
            trim(leading '\ufeff' from value),
            {{ tideline.refuse("source_file || ' is not UTF-8 text'", advice="'Save it as UTF-8, then run dbt build.'") }}
        ) as line
    from ({{ spark_files(files, 'text', 'wholetext = ' ~ whole) }})
    {%- endif -%}
{%- endmacro %}


{% macro spark_read_typed(files) -%}
    {{ read_partitions(files) if files[0].file_format == 'table'
        else spark_files(files, 'parquet', 'mergeSchema = true') }}
{%- endmacro %}


{% macro spark_file_rows(files) -%}
    (
        select inline(from_json(
            {{ tideline.text_literal(tojson(files)) }},
            'array<struct<source_file string, folder string, file_name string>>'
        ))
    ) as files
{%- endmacro %}


{% macro spark_scanned_records(scans, partitions) -%}
    {%- set kinds = {'table': partitions, 'lines': [], 'document': []} -%}
    {%- for scan in scans %}{% do kinds['lines' if scan.has_lines else 'document'].extend(scan.files) %}{% endfor -%}
    {%- for kind, alike in kinds.items() if alike %}
    select
        source_file,
        if(
            try_cast(record as struct< >) is null,
            {{ tideline.refuse(
                "'" ~ alike[0].folder ~ "/' || source_file || ' holds ' || left(line, 40)"
                ~ " || ' where a JSON object with distinct keys should be'"
            ) }},
            record
        ) as record
    from (
        select
            source_file,
            line,
            {{ 'explode(coalesce(try_cast(parsed as array<variant>), array(parsed)))' if kind == 'document' else 'parsed' }}
                as record
        from (
            select *, {{ tideline.json_value('line') }} as parsed
            from ({{ spark_lines(alike, whole=kind == 'document') }})
            where regexp_like(line, '\\S')
        )
    )
    union all
    {%- endfor %}
    select null::string as source_file, null::variant as record where false
{%- endmacro %}


{% macro spark_scanned_cells(layout, names, defaults) -%}
    {%- set files, columns = layout.files, range(layout.header | length) | map('string') | list -%}
    select
        source_file
        {%- for name in names %},
        {% if name in layout.header -%}
            nullif({{ 'trim' if layout.is_padded }}(cells.cell_{{ layout.header.index(name) }}), '')
        {%- else -%}
            {{ tideline.text_literal(defaults[name]) if name in defaults else 'null' }}::string
        {%- endif %} as {{ adapter.quote(name) }}
        {%- endfor %}
    from (
        select
            source_file,
            -- Not a filter, which Spark may move behind the error.
            case
                when trim(line) = '' or line in ({{ tideline.text_literals(layout.head) }}) then null
                when cells.malformed is null then cells
                else {{ tideline.refuse(
                    "'" ~ files[0].folder ~ "/' || source_file"
                    ~ " || ' has a row of the wrong width, or a line break inside quotes: ' || left(line, 80)"
                ) }}
            end as cells
        from (
            select *, from_csv(
                line,
                'cell_{{ columns | join(" string, cell_") }} string, malformed string',
                map(
                    'sep', {{ tideline.text_literal(layout.separator) }},
                    'quote', {{ tideline.text_literal(layout.quote) }}, 'escape', {{ tideline.text_literal(layout.quote) }},
                    'nullValue', '\\N', 'columnNameOfCorruptRecord', 'malformed'
                )
            ) as cells
            from ({{ spark_lines(files) }})
        )
    )
    where coalesce(nullif(cells.cell_{{ columns | join(", ''), nullif(cells.cell_") }}, '')) is not null
{%- endmacro %}


{% macro spark_utc_timestamp(text) -%}
    {%- set trimmed = 'trim(' ~ text ~ ')' -%}
    case
        {#- A cast alone would take 01/02/24 for the year 1, and guess what the zone BST is. #}
        when
            {{ tideline.matches_whole(text, '\\s*\\d{4}[-/]\\d\\d?[-/]\\d\\d?.*') }}
            and not {{ tideline.matches(text, '[\\d ](?!UTC|GMT)[A-Z]{3,5}\\s*$') }}
            then try_cast(replace({{ text }}, '/', '-') as timestamp)
        {%- for pattern, formats in {
            '\\d{14}|\\d{8}|\\d{4}-\\d\\d': ['%Y%m%d%H%M%S', '%Y%m%d', '%Y-%m'],
            '\\d\\d?\\.\\d\\d?\\.\\d{4}.*': ['%d.%m.%Y %H:%M:%S', '%d.%m.%Y %H:%M', '%d.%m.%Y'],
            '.*[a-zA-Z]{3}.*\\d{4}': ['%d %b %Y', '%d-%b-%Y', '%d %B %Y', '%b %d, %Y', '%B %d, %Y'],
        }.items() %}
        when {{ tideline.matches_whole(trimmed, pattern) }} then coalesce(
            {%- for format in formats %}{{ tideline.parsed_time(trimmed, format) }}{{ ', ' if not loop.last }}{% endfor -%}
        )
        {%- endfor %}
    end
{%- endmacro %}


{% macro spark_write_parquet(sql, folder) %}
    {%- do run_query('insert overwrite directory ' ~ tideline.text_literal('file:' ~ folder) ~ ' using parquet ' ~ sql) -%}
{% endmacro %}
