{% macro ping_paths() %}
    {%- set short = 'FX_TAB_SWITCH_SPINNER_VISIBLE_MS' -%}
    {%- set long = 'FX_TAB_SWITCH_SPINNER_VISIBLE_LONG_MS' -%}
    {{ return({
        'ping_id': ['id', 'document_id'],
        'client_id': ['clientId', 'client_id'],
        'build_id': ['application.buildId', 'application.build_id'],
        'channel': ['application.channel'],
        'os_name': ['normalized_os', 'environment.system.os.name'],
        'ping_time': ['submission_timestamp', 'creationDate'],
        'short_histogram': ['payload.histograms.' ~ short, 'payload.histograms.' ~ short | lower],
        'long_histogram': ['payload.histograms.' ~ long, 'payload.histograms.' ~ long | lower],
    }) }}
{% endmacro %}


{% macro read_pings(files) -%}
    {%- set paths = ping_paths().values() | sum(start=[]) -%}
    {%- set scans = scan_files(files, {}.fromkeys(paths, 'text')) -%}
    {%- for scan in scans.cells -%}
        {%- do exceptions.raise_database_error(
            'telemetry/' ~ scan.files[0].file_name ~ ' holds a table, and pings are JSON or Parquet. Nothing was loaded.'
        ) -%}
    {%- endfor -%}
    select
        source_file
        {%- for field, spellings in ping_paths().items() %},
        coalesce(
            {%- for path in spellings %}{{ item('found', paths.index(path) + 1) }}{{ ', ' if not loop.last }}{% endfor -%}
        ) as {{ field }}
        {%- endfor %}
    from (
        select
            source_file,
            {{ spelled(
                "json_extract_string(record, ['$." ~ paths | join("', '$.") ~ "'])",
                spark="array(variant_get(record, '$." ~ paths | join("', 'string'), variant_get(record, '$.") ~ "', 'string'))"
            ) }} as found
        from ({{ scanned_records(scans, 'telemetry') }})
    )
    {%- for group in typed_groups(scans.typed + scans.partitions, (paths | join('.')).split('.')) %}
    union all
    {{ read_typed_pings(group.files) }}
    {%- endfor %}
{%- endmacro %}
