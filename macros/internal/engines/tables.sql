{% macro being_built() %}
    {{ return(tideline.spelled(this, spark=tideline.draft_of(this))) }}
{% endmacro %}


{% macro draft_of(relation) %}
    {{ return(relation.incorporate(type='table', path={'identifier': relation.identifier ~ '__draft'})) }}
{% endmacro %}


{% macro replace_table(relation, sql) %}
    {%- do adapter.dispatch('replace_table', 'tideline')(relation, sql) -%}
{% endmacro %}

{% macro default__replace_table(relation, sql) %}
    {%- call statement('replace') %}create or replace table {{ relation }} as {{ sql }}{% endcall -%}
{% endmacro %}

{% macro spark__replace_table(relation, sql) %}
    {%- do tideline.write_draft(relation, sql) -%}
    {%- do tideline.adopt_draft(relation) -%}
{% endmacro %}
