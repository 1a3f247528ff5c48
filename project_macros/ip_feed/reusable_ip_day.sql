{% macro reusable_ip_day() %}
    {#- On a cluster, shuffling every line to find its twin costs more than parsing it. -#}
    {%- if not has_partitions() or on_spark() %}{{ return(none) }}{% endif -%}
    {%- set query -%}
        select max(snapshot_date) as snapshot_date
        from {{ built_partitions(this) }}
        semi join {{ ref('stg_ip_feed__days') }} using (snapshot_date, version)
        where (version ->> 'is_held')::boolean
    {%- endset -%}
    {{ return(query_rows(query)[0].snapshot_date) }}
{% endmacro %}
