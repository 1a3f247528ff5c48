{% macro not_materialized() %}
    {{ return(tideline.spelled('not materialized', spark='')) }}
{% endmacro %}
