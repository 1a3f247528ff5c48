{% macro follow_partitions(column, upstream) %}
    {%- do tideline.build_by_partition(column, "tideline.followed_versions(ref('" ~ upstream ~ "'))") -%}
    {%- set followed = ref(upstream) -%}
    {%- if not execute or load_relation(followed) is none %}{{ return([]) }}{% endif -%}

    {%- set stale = tideline.unbuilt_partitions(column, tideline.followed_versions(followed)) -%}
    {{ return(tideline.query_rows(stale) | map(attribute=column) | sort) }}
{% endmacro %}


{% macro followed_versions(upstream) -%}
    (select * from {{ tideline.built_partitions(upstream) }}{{ ' where false' if flags.EMPTY }})
{%- endmacro %}
