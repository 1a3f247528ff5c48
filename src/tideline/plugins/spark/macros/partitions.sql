{# The old rows stay until the new ones have passed their checks in the draft. #}
{% macro spark_replace_partitions(new_rows, column, is_outdated, is_new) %}
    {%- set draft = draft_of(this) -%}
    {%- set columns = ([column] + config.meta_get('also_partition_by', [])) | join(', ') -%}
    {%- do write_draft(this, new_rows, name='main') -%}
    {%- do tideline.run_each_hook(post_hooks | selectattr('transaction')) -%}
    {%- if is_new -%}
        {%- do adapter.drop_relation(load_relation(this) or this.incorporate(type='table')) -%}
        {#- So that a build that stops before it records its versions builds them again. -#}
        {%- do run_query(
            'create table if not exists ' ~ tideline.built_partitions(this) ~ ' (' ~ column ~ ' string, version string) using parquet'
        ) -%}
        {%- do run_query(
            'create table ' ~ this ~ ' using parquet partitioned by (' ~ columns ~ ') as select * from ' ~ draft
        ) -%}
    {%- else -%}
        {%- do run_query('insert overwrite table ' ~ this ~ ' by name select * from ' ~ draft) -%}
        {%- do drop_emptied_partitions(draft, columns, is_outdated) if is_outdated -%}
    {%- endif -%}
    {%- do run_query('drop table ' ~ draft) -%}
{% endmacro %}


{% macro drop_emptied_partitions(draft, columns, is_outdated) %}
    {%- set emptied -%}
        select {{ columns }} from {{ this }} where {{ is_outdated }}
        except
        select {{ columns }} from {{ draft }}
    {%- endset -%}
    {%- for partitions in tideline.query_rows(emptied) | batch(100) -%}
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
