{% macro files_to_stage(files) %}
    {{ return(stale_rows(files) | rejectattr('is_withdrawn') | list) }}
{% endmacro %}


{% macro stale_rows(versions) %}
    {#- There is nothing to ask before the first build, or in a unit test. -#}
    {%- if not execute or flags.EMPTY or versions.is_cte or not load_relation(versions) %}{{ return([]) }}{% endif -%}
    {%- set column = config.meta_get('partition_by') -%}
    {%- set built = built_partitions(this) if has_partitions() else none -%}
    {{ return(query_rows(
        'select * from ' ~ versions ~ ' as wanted semi join (' ~ changed_partitions(wanted_versions(), built)
        ~ ') as changed on wanted.' ~ column ~ ' = changed.key order by ' ~ column
    )) }}
{% endmacro %}
