{% macro reusable_ip_day() %}
    {%- if not is_incremental() %}{{ return(none) }}{% endif -%}
    {%- set query -%}
        select max(snapshot_date) as snapshot_date
        from {{ built_partitions(this) }}
        semi join {{ ref('stg_ip_feed__days') }} using (snapshot_date, version)
        where (version ->> 'is_held')::boolean
    {%- endset -%}
    {{ return(query_rows(query)[0].snapshot_date) }}
{% endmacro %}
