{% macro ip_snapshot(snapshot_date) -%}
    (
        select * from {{ ref('stg_ip_feed__records') }}
        where {{ "snapshot_date = '" ~ snapshot_date ~ "'" if snapshot_date else 'false' }}
    )
{%- endmacro %}


{% macro newest_ip_snapshot() -%}
    {%- set snapshots = ref('int_ip_feed__snapshots') -%}
    {%- set newest = query_rows("select snapshot_date from " ~ snapshots ~ " where is_newest")
        if execute and load_relation(snapshots) else [] -%}
    {{ ip_snapshot(newest[0].snapshot_date if newest else none) }}
{%- endmacro %}
