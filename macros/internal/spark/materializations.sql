{% materialization table, adapter='tideline_spark' %}
    {{ return(tideline.build_table(sql)) }}
{% endmaterialization %}


{% materialization incremental, adapter='tideline_spark' %}
    {%- set strategy = config.get('incremental_strategy') or 'delete+insert' -%}
    {%- if strategy not in ('append', 'delete+insert') -%}
        {%- do exceptions.raise_compiler_error(
            "On tideline_spark, incremental_strategy is append or delete+insert, not " ~ strategy ~ "."
        ) -%}
    {%- endif -%}
    {%- set key = config.get('unique_key') or [] if strategy == 'delete+insert' else [] -%}
    {{ return(tideline.build_table(sql, keeps_rows=is_incremental(), key=[key] if key is string else key)) }}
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
{% macro build_table(sql, keeps_rows=false, key=[]) %}
    {%- set draft = tideline.draft_of(this) -%}
    {%- do tideline.run_spark_hooks(pre_hooks) -%}
    {%- do tideline.write_draft(this, sql, name='main') -%}
    {%- if keeps_rows and key -%}
        {%- do run_query(
            'insert into ' ~ draft ~ ' by name select * from ' ~ this
            ~ ' anti join ' ~ draft ~ ' using (' ~ key | join(', ') ~ ')'
        ) -%}
    {%- endif -%}
    {%- do tideline.run_spark_hooks(post_hooks | selectattr('transaction')) -%}
    {#- A hook may have taken the draft, as record_partitions does. -#}
    {%- if run_query('show tables in ' ~ draft.schema ~ ' like ' ~ tideline.text_literal(draft.identifier)).rows -%}
        {%- do tideline.append_draft(this) if keeps_rows and not key else tideline.adopt_draft(this) -%}
    {%- endif -%}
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


{% macro append_draft(relation) %}
    {%- set draft = tideline.draft_of(relation) -%}
    {%- do process_schema_changes(config.get('on_schema_change') or 'ignore', draft, relation) -%}
    {%- do run_query('insert into ' ~ relation ~ ' by name select * from ' ~ draft) -%}
    {%- do run_query('drop table ' ~ draft) -%}
{% endmacro %}


{% macro run_spark_hooks(hooks) %}
    {#- dbt's own runner would send a commit, and would not fetch: a lazy check then never runs. -#}
    {%- for hook in hooks -%}
        {%- set statement = render(hook.sql) | trim -%}
        {%- if statement %}{% do run_query(statement) %}{% endif -%}
    {%- endfor -%}
{% endmacro %}
