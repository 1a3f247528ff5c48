{% macro spelled(duckdb, spark) %}
    {{ return(spark if tideline.on_spark() else duckdb) }}
{% endmacro %}


{# Not adapter.dispatch, which cannot find an adapter's macro on behalf of a package. #}
{% macro on_spark() %}
    {{ return(target.type == 'tideline_spark') }}
{% endmacro %}
