{% macro read_pageviews(files) -%}
    {%- set columns = ['year', 'month', 'day', 'hour', 'agent_type', 'country_code', 'city', 'view_count'] -%}
    {#- No cell reads as '', so it can stand for a column that a file lacks. -#}
    {%- set defaults = {'agent_type': '', 'view_count': '1'} -%}
    {%- set parquet_files = files | selectattr('file_format', 'eq', 'parquet') | list -%}
    {%- set text_files = files | rejectattr('file_format', 'eq', 'parquet') | list -%}
    {%- set scans = tideline.parquet_scans(parquet_files, columns, defaults) -%}
    {%- if text_files or not scans -%}
        {%- do scans.append(tideline.read_delimited(text_files, columns, ['country_code', 'city'], defaults)) -%}
    {%- endif -%}

    {%- for scan in scans %}
    select
        files.file_number,
        {%- for column in ['year', 'month', 'day', 'hour'] %}
        coalesce({{ tideline.whole_number('scan.' ~ column) }}, files.{{ column }}) as {{ column }},
        {%- endfor %}
        case
            when scan.agent_type::text = '' then coalesce(files.agent_type, 'user')
            else scan.agent_type::text
        end as agent_type,
        coalesce(scan.country_code::text, files.country_code) as country_code,
        scan.city::text as city,
        {{ tideline.whole_number('scan.view_count') }} as view_count
    from ({{ scan }}) as scan
    inner join pageview_files as files on scan.source_file = files.source_file
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{% macro pageview_files(files) -%}
    select
        row_number() over (order by source_file)::integer as file_number,
        source_file,
        folder || '/' || file_name as shown_name,
        {%- for column in ['year', 'month', 'day', 'hour'] %}
        {{ tideline.whole_number(tideline.folder_value(column)) }} as {{ column }},
        {%- endfor %}
        {{ tideline.folder_value('agent_type') }} as agent_type,
        {{ tideline.folder_value('country_code') }} as country_code
    from {{ tideline.file_rows(files) }}
{%- endmacro %}


{% macro folder_value(column) -%}
    nullif(regexp_extract(source_file, '(?i)(?:^|/){{ column }}=([^/]*)/', 1), '')
{%- endmacro %}


{% macro not_a_number() -%}
    -9223372036854775807
{%- endmacro %}


{% macro whole_number(value) -%}
    {#- A plain cast would round 1.6, and read a German 1.000 as one. -#}
    case
        when {{ value }} is null then null
        when typeof({{ value }}) like '%INT%' or not regexp_matches({{ value }}::text, '[.eE_xXbB]')
            or regexp_full_match({{ value }}::text, ' *\d+\.(00?|0{4,}) *')
            or regexp_full_match({{ value }}::text, ' *\d(\.\d+)?[eE]\+?\d+ *')
            and try_cast({{ value }} as double) % 1 = 0
            then coalesce(try_cast({{ value }} as bigint), {{ tideline.not_a_number() }})
        else {{ tideline.not_a_number() }}
    end
{%- endmacro %}
