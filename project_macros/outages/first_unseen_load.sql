{% macro first_unseen_load() %}
    {%- if not is_incremental() or flags.EMPTY %}{{ return(0) }}{% endif -%}
    {%- set query -%}
        select coalesce(
            least(
                max(load_number) + 1,
                min(case when is_replaced and is_present then load_number end)
            ),
            0
        ) as load_number
        from {{ this }}
        inner join {{ tideline.built_partitions(ref('stg_pageviews__city_hours')) }}
            using (source_file, version)
        inner join {{ ref('stg_pageviews__files') }} using (source_file)
    {%- endset -%}
    {{ return(tideline.query_rows(query)[0].load_number) }}
{% endmacro %}
