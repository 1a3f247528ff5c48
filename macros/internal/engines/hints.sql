{% macro materialized() %}
    {{ return(tideline.spelled('materialized', spark='')) }}
{% endmacro %}


{% macro not_materialized() %}
    {{ return(tideline.spelled('not materialized', spark='')) }}
{% endmacro %}
