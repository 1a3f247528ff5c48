{% macro stale_partitions(column, versions) %}
    {%- set stale = tideline.stale_partitions_query(column, versions) -%}
    {%- if not stale %}{{ return([]) }}{% endif -%}
    {{ return(tideline.query_rows("select * from (" ~ stale ~ ") as stale order by " ~ column)) }}
{% endmacro %}


{% macro build_by_partition(column, wanted) %}
    {%- set arguments = "('" ~ column ~ "', " ~ wanted ~ ")" -%}
    {%- do config(
        materialized='incremental',
        incremental_strategy='append',
        pre_hook="{{ tideline.drop_stale_partitions" ~ arguments ~ " }}",
        post_hook="{{ tideline.record_partitions" ~ arguments ~ " }}"
    ) -%}
{% endmacro %}


{# Gives none when there is nothing to ask yet. #}
{% macro stale_partitions_query(column, versions) %}
    {%- do tideline.build_by_partition(column, "ref('" ~ versions ~ "')") -%}
    {%- set wanted = ref(versions) -%}
    {%- if not execute or flags.EMPTY or load_relation(wanted) is none %}{{ return(none) }}{% endif -%}
    {{ return(tideline.unbuilt_partitions(column, wanted)) }}
{% endmacro %}


{% macro unbuilt_partitions(column, wanted) -%}
    select * from {{ wanted }} as wanted
    {% if is_incremental() -%}
    anti join {{ tideline.built_partitions(this) }} as built using ({{ column }}, version)
    {%- endif %}
    where wanted.version is not null
{%- endmacro %}


{% macro drop_stale_partitions(column, wanted) %}
    {{ return(adapter.dispatch('drop_stale_partitions', 'tideline')(column, wanted)) }}
{% endmacro %}


{% macro default__drop_stale_partitions(column, wanted) %}
    {%- set built = tideline.built_partitions(this) -%}
    {%- if not is_incremental() -%}
        create or replace table {{ built }} as
        select {{ column }}, version::string as version from {{ wanted }} where false
    {%- elif not flags.EMPTY -%}
        {%- set outdated -%}
            select built.{{ column }}
            from {{ built }} as built
            left join {{ wanted }} as wanted on built.{{ column }} = wanted.{{ column }}
            where wanted.{{ column }} is null or wanted.version != built.version
        {%- endset -%}
        delete from {{ this }} where {{ column }} in ({{ outdated }});
        delete from {{ built }} where {{ column }} in ({{ outdated }})
    {%- endif -%}
{% endmacro %}


{% macro record_partitions(column, wanted) %}
    {{ return(adapter.dispatch('record_partitions', 'tideline')(column, wanted)) }}
{% endmacro %}


{% macro default__record_partitions(column, wanted) %}
    {%- set built = tideline.built_partitions(this) -%}
    insert into {{ built }}
    select wanted.{{ column }}, wanted.version
    from {{ wanted }} as wanted
    anti join {{ built }} as built using ({{ column }})
    where wanted.version is not null
{% endmacro %}
