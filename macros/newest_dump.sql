{% macro newest_dump(files, key, fields) -%}
{%- set columns = tideline.dump_columns(key, fields) -%}
{%- do config(
    materialized='table',
    post_hook="{{ tideline.check_dump(" ~ tojson(key) ~ ", " ~ tojson(columns) ~ ") }}"
) -%}
{%- set parts = tideline.newest_dump_files(files) -%}
{%- set version = local_md5(tojson([
    parts | map(attribute='snapshot_date') | list, parts | map(attribute='checksum') | list, key, columns
])) -%}

{%- if parts and load_relation(this)
    and tideline.query_rows("select * from " ~ this ~ " limit 1")
        | map(attribute='dump_version') | list == [version] -%}

select * from {{ this }}

{%- else -%}

with

lines as (
    select null::date as snapshot_date, null::text as dump_file, null::text as line where false
    {%- for part in parts %}
    {%- if not part.is_present and flags.WHICH in ('build', 'run') %}
        {%- do exceptions.raise_compiler_error(
            part.name ~ " belongs to the newest dump and is gone, so the dump cannot be read again."
            ~ " Nothing was delivered. Put the file back, or add a newer dump."
        ) %}
    {%- elif part.is_present %}
    union all
    select '{{ part.snapshot_date }}', {{ tideline.text_literal(part.name) }}, line
    from {{ tideline.read_lines(part) }}
    where not {{ tideline.matches_whole('line', '\\s*') }}
    {%- endif %}
    {%- endfor %}
),

parsed as (
    {{ tideline.parse_json_lines('lines', columns) }}
)

-- A record that is repeated with the same meaning counts once.
select distinct on ({{ key }}, record_hash, shape, fault)
    snapshot_date,
    {%- for column, field in columns.items() %}
    {{ column }},
    {%- if field.type is not string %} {{ tideline.set_id(column) }} as {{ column }}_id,{% endif %}
    {%- endfor %}
    {{ tideline.record_hash(columns | list) }} as record_hash,
    '{{ version }}' as dump_version,
    dump_file,
    shape,
    coalesce(line_fault, if(parsed.{{ key }} is null, 'has no {{ key }}', null))
    || ': ' || left(line, 200) as fault
from parsed

{%- endif %}
{%- endmacro %}
