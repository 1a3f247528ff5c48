{% macro read_pageviews(files) -%}
    {%- set columns = ['year', 'month', 'day', 'hour', 'agent_type', 'country_code', 'city', 'view_count'] -%}
    {#- No cell reads as '', so it can stand for a column that a file lacks. -#}
    {%- set defaults = {'agent_type': '', 'view_count': '1'} -%}
    {%- set text_files = files | selectattr('file_format', 'in', ['csv', 'tsv']) | list -%}
    {%- set scans = [] -%}
    {%- for group in tideline.typed_groups(files | rejectattr('file_format', 'in', ['csv', 'tsv']) | list, columns) -%}
        {%- do scans.append(tideline.typed_pageviews(group, columns, defaults)) -%}
    {%- endfor -%}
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
            when scan.agent_type::string = '' then coalesce(files.agent_type, 'user')
            else scan.agent_type::string
        end as agent_type,
        coalesce(scan.country_code::string, files.country_code) as country_code,
        scan.city::string as city,
        {{ tideline.whole_number('scan.view_count') }} as view_count
    from ({{ scan }}) as scan
    inner join pageview_files as files on scan.source_file = files.source_file
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{% macro typed_pageviews(group, columns, defaults) -%}
    {%- for file in group.files -%}
        {%- for name in ['city'] + ([] if 'country_code=' in file.source_file | lower else ['country_code'])
            if name not in group.names -%}
            {%- do exceptions.raise_compiler_error(
                file.folder ~ "/" ~ file.file_name ~ " has no column " ~ name ~ ". Nothing was loaded."
                ~ " Replace the file or remove it, then run dbt build."
            ) -%}
        {%- endfor -%}
    {%- endfor -%}
    select
        source_file
        {%- for name in columns %},
        {% if name in group.names %}typed.{{ name }}
        {%- elif name in defaults %}{{ tideline.text_literal(defaults[name]) }}
        {%- else %}null::string{% endif %} as {{ name }}
        {%- endfor %}
    from ({{ tideline.read_typed(group.files) }}) as typed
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
        when typeof({{ value }}) ilike '%int%' or not {{ tideline.matches(value ~ '::string', '[.eE_xXbB]') }}
            then coalesce(try_cast({{ value }} as bigint), {{ tideline.not_a_number() }})
        when
            {{ tideline.matches_whole(value ~ '::string', ' *(\\d+\\.(00?|0{4,})|\\d(\\.\\d+)?[eE]\\+?\\d+) *') }}
            and try_cast({{ value }} as double) % 1 = 0
            then coalesce(try_cast(try_cast({{ value }} as double) as bigint), {{ tideline.not_a_number() }})
        else {{ tideline.not_a_number() }}
    end
{%- endmacro %}
