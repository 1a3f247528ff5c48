{% materialization table, adapter='tideline_spark' %}
    {{ return(build_table(sql)) }}
{% endmaterialization %}


{% materialization incremental, adapter='tideline_spark' %}
    {%- set strategy = config.get('incremental_strategy') or 'delete+insert' -%}
    {%- if strategy not in ('append', 'delete+insert') -%}
        {%- do exceptions.raise_compiler_error(
            "On tideline_spark, incremental_strategy is append or delete+insert, not " ~ strategy ~ "."
        ) -%}
    {%- endif -%}
    {%- set key = config.get('unique_key') or [] if strategy == 'delete+insert' else [] -%}
    {{ return(build_table(sql, keeps_rows=is_incremental(), key=[key] if key is string else key)) }}
{% endmaterialization %}


{% materialization view, adapter='tideline_spark' %}
    {%- do tideline.run_each_hook(pre_hooks) -%}
    {%- call statement('main') %}create or replace view {{ this }} as {{ sql }}{% endcall -%}
    {%- do tideline.run_each_hook(post_hooks | selectattr('transaction')) -%}
    {%- do adapter.commit() -%}
    {%- do tideline.run_each_hook(post_hooks | rejectattr('transaction')) -%}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}


{# Parquet tables have no transactions. So new rows go to a draft, the hooks check them there, and
   only then do they take the old rows' place. #}
{% macro build_table(sql, keeps_rows=false, key=[]) %}
    {%- set draft = draft_of(this) -%}
    {%- do tideline.run_each_hook(pre_hooks) -%}
    {%- do write_draft(this, sql, name='main') -%}
    {%- if keeps_rows and key -%}
        {%- do run_query(
            'insert into ' ~ draft ~ ' by name select * from ' ~ this
            ~ ' anti join ' ~ draft ~ ' using (' ~ key | join(', ') ~ ')'
        ) -%}
    {%- endif -%}
    {%- do tideline.run_each_hook(post_hooks | selectattr('transaction')) -%}
    {%- do append_draft(this) if keeps_rows and not key else adopt_draft(this) -%}
    {%- do adapter.commit() -%}
    {%- do tideline.run_each_hook(post_hooks | rejectattr('transaction')) -%}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmacro %}


{% macro write_draft(relation, sql, name='draft', partition_by=none) %}
    {%- set draft = draft_of(relation) -%}
    {%- do run_query('drop table if exists ' ~ draft) -%}
    {%- call statement(name) -%}
        create table {{ draft }} using parquet {{ 'partitioned by (' ~ partition_by ~ ')' if partition_by }} as {{ sql }}
    {%- endcall -%}
{% endmacro %}


{% macro adopt_draft(relation) %}
    {%- do run_query('drop table if exists ' ~ relation) -%}
    {%- do run_query('alter table ' ~ draft_of(relation) ~ ' rename to ' ~ relation) -%}
{% endmacro %}


{% macro append_draft(relation) %}
    {%- set draft = draft_of(relation) -%}
    {%- do process_schema_changes(config.get('on_schema_change') or 'ignore', draft, relation) -%}
    {%- do run_query('insert into ' ~ relation ~ ' by name select * from ' ~ draft) -%}
    {%- do run_query('drop table ' ~ draft) -%}
{% endmacro %}


{% macro draft_of(relation) %}
    {{ return(relation.incorporate(type='table', path={'identifier': relation.identifier ~ '__draft'})) }}
{% endmacro %}
