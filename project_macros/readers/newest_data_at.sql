{% macro newest_data_at(folder) %}
    {%- set tracked = adapter.get_relation(
        database=target.database,
        schema=generate_schema_name('staging', none),
        identifier='stg_' ~ folder ~ '__files'
    ) -%}
    {%- set files -%}
        with

        tracked as (
            {% if tracked -%}
            select file_name, modified_at, is_withdrawn from {{ local_relation(tracked) }}
            {%- else -%}
            select '' as file_name, null::timestamp as modified_at, false as is_withdrawn where false
            {%- endif %}
        )

        select * from tracked
        union all
        select file_name, modified_at, false
        from {{ source_listing(folder) }}
        anti join tracked using (file_name, modified_at)
        where
            byte_count > 0
            and (is_parquet or regexp_matches(file_name, '(?i)(/|\.(json|ndjson|jsonl|csv|tsv|parquet|zip)(\.(gz|bz2|xz|zst))?)$'))
            {%- if folder == 'ip_feed' %}
            and not regexp_matches(file_name, '{{ ip_feed_partial_files() }}')
            {%- endif %}
    {%- endset -%}

    select
        case
            when count(*) = 0 then now()::timestamp
            -- An old dump that is copied in today does not make the source fresh.
            else max(least(modified_at::timestamp, ({{ date_in_path('file_name') }} + 1)::timestamp))
                filter (where not is_withdrawn)
        end
    from ({{ local_query(files) }}) as files
{% endmacro %}


{% macro ip_feed_partial_files() %}
    {{ return('(?i)real[-_]?time') }}
{% endmacro %}
