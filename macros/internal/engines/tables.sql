{% macro being_built() %}
    {{ return(draft_of(this) if tideline.on_spark() else this) }}
{% endmacro %}


{% macro relation_of(node) %}
    {{ return(api.Relation.create(node.database, node.schema, node.alias)) }}
{% endmacro %}


{% macro run_statement(sql) %}
    {%- call statement('step') %}{{ sql }}{% endcall -%}
{% endmacro %}


{% macro replace_table(relation, sql, partition_by=none) %}
    {%- if tideline.on_spark() -%}
        {%- do write_draft(relation, sql, partition_by=partition_by) -%}
        {%- do adopt_draft(relation) -%}
    {%- else -%}
        {%- do tideline.run_statement('create or replace table ' ~ relation ~ ' as ' ~ sql) -%}
    {%- endif -%}
{% endmacro %}


{% macro check_contract(sql) %}
    {%- do get_assert_columns_equivalent(sql) if not tideline.on_spark() -%}
{% endmacro %}


{% macro not_materialized() %}
    {{ return(tideline.spelled('not materialized', spark='')) }}
{% endmacro %}
