{% macro newest_data_at(folder) %}
    {%- set tracked = adapter.get_relation(
        database=target.database, schema='staging', identifier='stg_' ~ folder ~ '__files'
    ) -%}

    with

    tracked as (
        {% if tracked -%}
        select file_name, modified_at, is_withdrawn from {{ tracked }}
        {%- else -%}
        select '' as file_name, null::timestamp as modified_at, false as is_withdrawn where false
        {%- endif %}
    ),

    listed as (
        select unnest(list_source_files({{ tideline.text_literal(folder) }}), recursive := true)
    ),

    files as (
        select * from tracked
        union all
        select file_name, modified_at, false
        from listed
        anti join tracked using (file_name, modified_at)
        where
            byte_count > 0
            and regexp_matches(file_name, '(?i)\.(json|ndjson|jsonl|csv|tsv|parquet)(\.gz)?$')
    )

    select
        case
            when missing_data_folder() != ''
                then error('TIDELINE_DATA names ' || missing_data_folder() || ', which does not exist.')
            when count(*) = 0 then now()::timestamp
            -- An old dump that is copied in today does not make the source fresh.
            else max(least(modified_at, {{ tideline.date_in_path('file_name') }} + interval 1 day))
                filter (where not is_withdrawn)
        end
    from files
{% endmacro %}
