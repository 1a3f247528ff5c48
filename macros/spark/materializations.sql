{% materialization table, adapter='tideline_spark' %}
    {{ return(tideline.build_table(sql)) }}
{% endmaterialization %}


{% materialization incremental, adapter='tideline_spark' %}
    {{ return(tideline.build_table(sql, unique_key=config.get('unique_key') if is_incremental())) }}
{% endmaterialization %}


{% materialization view, adapter='tideline_spark' %}
    {%- do tideline.run_spark_hooks(pre_hooks) -%}
    {%- call statement('main') %}create or replace view {{ this }} as {{ sql }}{% endcall -%}
    {%- do tideline.run_spark_hooks(post_hooks | selectattr('transaction')) -%}
    {%- do adapter.commit() -%}
    {%- do tideline.run_spark_hooks(post_hooks | rejectattr('transaction')) -%}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}


{# Parquet tables have no transactions. So new rows go to a draft, the hooks check them there, and
   only then do they take the old rows' place. #}
{% macro build_table(sql, unique_key=none) %}
    {%- set draft = tideline.draft_of(this) -%}
    {%- do tideline.run_spark_hooks(pre_hooks) -%}
    {%- do tideline.write_draft(this, sql, name='main') -%}
    {%- if unique_key -%}
        {%- do run_query(
            'insert into ' ~ draft ~ ' by name select * from ' ~ this
            ~ ' anti join ' ~ draft ~ ' using (' ~ unique_key ~ ')'
        ) -%}
    {%- endif -%}
    {%- do tideline.run_spark_hooks(post_hooks | selectattr('transaction')) -%}
    {#- A partitioned model's last hook has moved its draft already. -#}
    {%- if config.get('incremental_strategy') != 'append' %}{% do tideline.adopt_draft(this) %}{% endif -%}
    {%- do adapter.commit() -%}
    {%- do tideline.run_spark_hooks(post_hooks | rejectattr('transaction')) -%}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmacro %}


{% macro write_draft(relation, sql, name='draft') %}
    {%- set draft = tideline.draft_of(relation) -%}
    {%- do run_query('drop table if exists ' ~ draft) -%}
    {%- call statement(name) %}create table {{ draft }} using parquet as {{ sql }}{% endcall -%}
{% endmacro %}


{% macro adopt_draft(relation) %}
    {%- do run_query('drop table if exists ' ~ relation) -%}
    {%- do run_query('alter table ' ~ tideline.draft_of(relation) ~ ' rename to ' ~ relation) -%}
{% endmacro %}


{% macro run_spark_hooks(hooks) %}
    {#- dbt's own runner would send a commit, and would not fetch: a lazy check then never runs. -#}
    {%- for hook in hooks -%}
        {%- set statement = render(hook.sql) | trim -%}
        {%- if statement %}{% do run_query(statement) %}{% endif -%}
    {%- endfor -%}
{% endmacro %}
