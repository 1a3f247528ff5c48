{% macro follow_partitions(column, upstream) %}
    {%- do tideline.build_by_partition(column, "tideline.followed_versions(ref('" ~ upstream ~ "'))") -%}
    {%- set followed = ref(upstream) -%}
    {%- if not execute or load_relation(followed) is none %}{{ return([]) }}{% endif -%}

    {%- set stale -%}
        select {{ column }} from {{ tideline.followed_versions(followed) }} as wanted
        {% if is_incremental() -%}
        anti join {{ tideline.built_partitions(this) }} as built using ({{ column }}, version)
        {%- endif %}
    {%- endset -%}
    {{ return(tideline.query_rows(stale) | map(attribute=column) | sort) }}
{% endmacro %}


{% macro followed_versions(upstream) -%}
    (select * from {{ tideline.built_partitions(upstream) }}{{ ' where false' if flags.EMPTY }})
{%- endmacro %}
