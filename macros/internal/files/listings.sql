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
        select folder, file_name, regexp_replace(file_name, '(?i)\.gz$', '') as source_file
        from {{ tideline.folder_listing(folder) }}
        where may_be_data
    {%- endset -%}
    select
        folder || '/' || file_name || ' looks like data and was not read: its name does not end as this'
        || ' source''s files do. Rename it, or put _ before its name to leave it out.' as message
    from ({{ tideline.local_query(listed) }}) as listed
    anti join {{ tideline.being_built() }} using (source_file)
{%- endmacro %}
