{% macro source_listing(folder, listing) %}
    {{ return(adapter.dispatch('source_listing', 'tideline')(folder, listing)) }}
{% endmacro %}


{% macro default__source_listing(folder, listing) %}
    {%- if execute and folder in var('source_tables', {}) -%}
        {%- do exceptions.raise_compiler_error(
            "source_tables names a table for " ~ folder ~ ", which only --target spark can read."
        ) -%}
    {%- endif -%}
    {{ return(listing) }}
{% endmacro %}


{% macro folder_listing(folder) -%}
    (select unnest(list_source_files({{ tideline.local_literal(folder) }}), recursive := true))
{%- endmacro %}
