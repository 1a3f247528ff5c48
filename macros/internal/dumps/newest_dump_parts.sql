{% macro dump_columns(key, fields) %}
    {%- set columns = {} -%}
    {%- for path, type in fields | dictsort -%}
        {%- do columns.update({path.replace('.', '_'): {'path': path, 'type': type} }) -%}
    {%- endfor -%}
    {%- if key not in columns -%}
        {%- do exceptions.raise_compiler_error(
            "The key " ~ key ~ " is none of the columns " ~ columns | join(", ") ~ "."
        ) -%}
    {%- endif -%}
    {{ return(columns) }}
{% endmacro %}


{% macro newest_dump_files(files) %}
    {%- if not execute or flags.EMPTY or not load_relation(files) %}{{ return([]) }}{% endif -%}
    {#- A day ahead, since the dump may be named in another time zone. -#}
    {%- set latest = run_started_at.date() + modules.datetime.timedelta(days=1) -%}
    {%- set query -%}
        select
            folder || '/' || file_name as name,
            {{ tideline.date_in_path('file_name') }} as snapshot_date,
            read_path,
            checksum,
            is_present
        from {{ files }}
        where not is_withdrawn and (is_present or snapshot_date <= '{{ latest }}')
        qualify snapshot_date is null or snapshot_date = max(snapshot_date) over ()
        order by snapshot_date nulls first, checksum, is_present desc
    {%- endset -%}
    {%- set parts = tideline.query_rows(query) -%}
    {%- if parts and not parts[0].snapshot_date -%}
        {%- do exceptions.raise_compiler_error(
            parts[0].name ~ " has no date (20230625 or 2023-06-25) in its name or its folder's."
            ~ " Nothing was delivered. Rename the file or remove it, then run dbt build."
        ) -%}
    {%- endif -%}
    {%- if parts and parts[0].snapshot_date > latest | string -%}
        {%- do exceptions.raise_compiler_error(
            parts[0].name ~ " is dated in the future. Nothing was delivered. Rename the file."
        ) -%}
    {%- endif -%}
    {{ return(parts | unique(attribute='checksum') | list) }}
{% endmacro %}
