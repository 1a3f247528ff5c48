{% macro local_rows(sql) %}
    {{ return(adapter.local_rows(sql) if on_spark() else query_rows(sql)) }}
{% endmacro %}
