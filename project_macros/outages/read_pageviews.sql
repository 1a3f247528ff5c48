{% macro read_pageviews(files, numbered_files) -%}
    {%- set columns = ['year', 'month', 'day', 'hour', 'agent_type', 'country_code', 'subdivision', 'city', 'view_count'] -%}
    {%- set kinds = dict({}.fromkeys(columns, 'text'), **{}.fromkeys(['year', 'month', 'day', 'hour', 'view_count'], 'whole')) -%}
    {#- No cell reads as '', so it can stand for a column that a file lacks. -#}
    {%- set defaults = {'agent_type': '', 'view_count': '1'} -%}
    {%- set opened = scan_files(files, kinds, ['country_code', 'city'], defaults) -%}
    {%- for scan in opened.records -%}
        {%- do exceptions.raise_database_error(
            'pageviews/' ~ scan.files[0].file_name ~ ' holds JSON, and pageviews are Parquet, CSV or TSV. Nothing was loaded.'
        ) -%}
    {%- endfor -%}
    {%- set scans = [] -%}
    {%- for group in typed_groups(opened.typed + opened.partitions, columns) -%}
        {%- do scans.append(typed_pageviews(group, columns, defaults)) -%}
    {%- endfor -%}
    {%- if opened.cells or not scans %}{% do scans.append(scanned_cells(opened)) %}{% endif -%}

    {%- for scan in scans %}
    select
        files.file_number,
        {%- for column in ['year', 'month', 'day', 'hour'] %}
        coalesce({{ whole_number('scan.' ~ column) }}, files.{{ column }}) as {{ column }},
        {%- endfor %}
        case
            when scan.agent_type::string = '' then coalesce(files.agent_type, 'user')
            else scan.agent_type::string
        end as agent_type,
        coalesce(scan.country_code::string, files.country_code) as country_code,
        scan.subdivision::string as subdivision,
        scan.city::string as city,
        {{ whole_number('scan.view_count') }} as view_count
    from ({{ scan }}) as scan
    inner join {{ numbered_files }} as files on scan.source_file = files.source_file
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{% macro typed_pageviews(group, columns, defaults) -%}
    {%- for file in group.files -%}
        {%- for name in ['city'] + ([] if 'country_code=' in file.source_file | lower else ['country_code'])
            if name not in group.names -%}
            {%- do run_query('select ' ~ refuse(text_literal(file.folder ~ '/' ~ file.file_name ~ ' has no column ' ~ name))) -%}
        {%- endfor -%}
    {%- endfor -%}
    select
        source_file
        {%- for name in columns %},
        {% if name in group.names %}typed.{{ name }}
        {%- elif name in defaults %}{{ text_literal(defaults[name]) }}
        {%- else %}null::string{% endif %} as {{ name }}
        {%- endfor %}
    from ({{ read_typed(group.files) }}) as typed
{%- endmacro %}


{% macro not_a_number() -%}
    -9223372036854775807
{%- endmacro %}


{% macro whole_number(value) -%}
    {#- A plain cast would round 1.6, and read a German 1.000 as one. -#}
    case
        when {{ value }} is null then null
        when typeof({{ value }}) ilike '%int%' or not {{ matches(value ~ '::string', '[.eE_xXbB]') }}
            then coalesce(try_cast({{ value }} as bigint), {{ not_a_number() }})
        when
            {{ matches_whole(value ~ '::string', ' *(\\d+\\.(00?|0{4,})|\\d(\\.\\d+)?[eE]\\+?\\d+) *') }}
            and try_cast({{ value }} as double) % 1 = 0
            then coalesce(try_cast(try_cast({{ value }} as double) as bigint), {{ not_a_number() }})
        else {{ not_a_number() }}
    end
{%- endmacro %}
