{% macro spelled(duckdb, spark) %}
    {{ return(adapter.dispatch('spelled', 'tideline')(duckdb, spark)) }}
{% endmacro %}

{% macro default__spelled(duckdb, spark) %}{{ return(duckdb) }}{% endmacro %}

{% macro spark__spelled(duckdb, spark) %}{{ return(spark) }}{% endmacro %}
