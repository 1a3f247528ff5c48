{% macro scan_files(files, columns, required=[], defaults={}) %}
    {%- set partitions = files | selectattr('file_format', 'eq', 'table') | list -%}
    {%- set rows = [] -%}
    {%- for file in files if file.file_format != 'table' -%}
        {%- do rows.append({
            'source_file': file.source_file, 'folder': file.folder, 'file_name': file.file_name,
            'file_format': file.file_format, 'path': file.path,
        }) -%}
    {%- endfor -%}
    {%- set call = tojson({
        'files': rows, 'columns': columns, 'required': required, 'defaults': defaults,
        'options': var('reading', {}), 'on_spark': on_spark(),
    }) -%}
    {%- set scans = fromjson(local_rows('select scan_source_files(' ~ local_literal(call) ~ ') as scans')[0].scans)
        if rows else {'cells': [], 'records': [], 'typed': []} -%}
    {%- if scans.problem %}{% do exceptions.raise_database_error(scans.problem) %}{% endif -%}
    {{ return(dict(scans, partitions=partitions, columns=columns | list, defaults=defaults)) }}
{% endmacro %}


{% macro scanned_cells(scans) -%}
    {%- for scan in scans.cells %}
    {{ spark_scanned_cells(scan, scans.columns, scans.defaults) if on_spark() else scan.sql }}
    union all
    {%- endfor %}
    select null::string as source_file {%- for name in scans.columns %}, null::string as {{ adapter.quote(name) }}{% endfor %}
    where false
{%- endmacro %}


{% macro scanned_records(scans, folder, partitions=[]) -%}
    {%- if on_spark() %}{{ return(spark_scanned_records(scans.records, partitions)) }}{% endif -%}
    {%- for scan in scans.records %}
    select
        source_file,
        case
            when starts_with(record, '{') then record
            else {{ refuse(
                "'" ~ folder ~ "/' || source_file || ' holds ' || left(record, 40) || ' where a JSON object should be'"
            ) }}
        end as record
    from ({{ scan.sql }})
    union all
    {%- endfor %}
    select null::string as source_file, null::json as record where false
{%- endmacro %}
