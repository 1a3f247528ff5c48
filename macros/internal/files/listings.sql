{% macro source_listing(source) %}
    {%- set folder = source if source is string else source.identifier -%}
    {%- if tideline.on_spark() %}{{ return(spark_source_listing(folder)) }}{% endif -%}
    {%- if execute and folder in var('source_tables', {}) -%}
        {%- do exceptions.raise_compiler_error(
            "source_tables names a table for " ~ folder ~ ", which only --target spark can read."
        ) -%}
    {%- endif -%}
    {{ return(tideline.folder_listing(folder) if source is string else source) }}
{% endmacro %}


{% macro folder_listing(folder) -%}
    (select unnest(list_source_files({{ tideline.local_literal(folder) }}), recursive := true))
{%- endmacro %}


{% macro unread_files(folder) -%}
    {%- set listed -%}
        select folder, file_name, {{ tideline.unpacked_name('file_name') }} as source_file
        from {{ tideline.folder_listing(folder) }}
        where may_be_data and not {{ tideline.is_partial('file_name') }}
    {%- endset -%}
    select
        folder || '/' || file_name || ' looks like data and was not read: its name does not end as this'
        || ' source''s files do. Rename it, or put _ before its name to leave it out.' as message
    from ({{ tideline.local_query(listed) }}) as listed
    anti join {{ tideline.being_built() }} using (source_file)
{%- endmacro %}


{% macro unpacked_name(file_name) -%}
    regexp_replace({{ file_name }}, '(?i)\.(gz|bz2|xz|zst)$', '')
{%- endmacro %}


{% macro is_partial(file_name) -%}
    (
        {%- for pattern in (tideline.dump_books('partial_files', this) if execute else []) -%}
            {{ ' and ' if not loop.first }}regexp_matches({{ file_name }}, {{ tideline.local_literal(pattern) }})
        {%- else -%}
            false
        {%- endfor -%}
    )
{%- endmacro %}


{% macro dump_formats() %}
    {{ return(['json', 'ndjson', 'jsonl', 'csv', 'tsv', 'txt', 'parquet', 'xlsx', 'zip']) }}
{% endmacro %}


{% macro longest_line() %}
    {{ return(4000000) }}
{% endmacro %}
