{% macro spark__drop_stale_partitions(column, wanted) %}
    {#- Nothing yet: the old rows stay until the new ones have passed their checks. -#}
{% endmacro %}


{% macro spark__record_partitions(column, wanted) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set built, draft = tideline.built_partitions(this), tideline.draft_of(this) -%}
    {%- set columns = ([column] + config.get('meta', {}).get('also_partition_by', [])) | join(', ') -%}
    {%- if not is_incremental() -%}
        {%- do run_query('drop table if exists ' ~ this) -%}
        {%- do tideline.replace_table(
            built, 'select ' ~ column ~ ', version::string from ' ~ wanted ~ ' where version is not null'
        ) -%}
        {%- do run_query(
            'create table ' ~ this ~ ' using parquet partitioned by (' ~ columns ~ ') as select * from ' ~ draft
        ) -%}
    {%- elif not flags.EMPTY -%}
        {%- set changed -%}
            select {{ column }}, built.version is not null as was_built
            from {{ built }} as built
            full join (select *, true as is_wanted from {{ wanted }}) as wanted using ({{ column }})
            where if(is_wanted, wanted.version != coalesce(built.version, ''), true)
        {%- endset -%}
        {%- set changes = tideline.query_rows(changed) -%}
        {%- if changes -%}
            {%- set outdated = changes | selectattr('was_built') | map(attribute=column) | list -%}
            {%- do tideline.overwrite_partitions(draft, columns, tideline.is_one_of(column, outdated) if outdated) -%}
            {%- set versions -%}
                select {{ column }}, coalesce(wanted.version, built.version) as version
                from {{ wanted }} as wanted
                left join {{ built }} as built using ({{ column }})
                where coalesce(wanted.version, built.version) is not null
            {%- endset -%}
            {%- do tideline.replace_table(built, versions) -%}
        {%- endif -%}
    {%- endif -%}
    {%- do run_query('drop table ' ~ draft) -%}
{% endmacro %}


{% macro overwrite_partitions(draft, columns, is_outdated) %}
    {%- do process_schema_changes(config.get('on_schema_change') or 'ignore', draft, this) -%}
    {%- do run_query('insert overwrite table ' ~ this ~ ' by name select * from ' ~ draft) -%}
    {%- set emptied -%}
        select {{ columns }} from {{ this }} where {{ is_outdated }}
        except
        select {{ columns }} from {{ draft }}
    {%- endset -%}
    {%- for partitions in (tideline.query_rows(emptied) if is_outdated else []) | batch(100) -%}
        {%- call statement('drop_partitions') -%}
            alter table {{ this }} drop
            {%- for partition in partitions %}
            partition (
                {%- for name, value in partition.items() -%}
                    {{ name }} = {{ tideline.text_literal(value) }}{{ ', ' if not loop.last }}
                {%- endfor -%}
            ){{ ',' if not loop.last }}
            {%- endfor -%}
        {%- endcall -%}
    {%- endfor -%}
{% endmacro %}
