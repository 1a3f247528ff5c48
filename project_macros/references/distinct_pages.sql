{% macro distinct_pages() -%}
    {%- set columns = (['snapshot', 'wiki_db'] + tideline.page_summary_fields() | list) | join(', ') -%}
    {#- Not a CTE: DuckDB would hold every page in memory for a model that reads it twice. -#}
    (
        select {{ columns }}
        from {{ ref('stg_page_summaries__pages') }}
        anti join {{ ref('int_references__repeated_pages') }} using (snapshot, wiki_db, page_id)
        union all
        select {{ columns }}
        from {{ ref('int_references__repeated_pages') }}
    ) as distinct_pages
{%- endmacro %}
