{% macro materialized() %}
    {{ return(spelled('materialized', spark='')) }}
{% endmacro %}


{% macro not_materialized() %}
    {{ return(spelled('not materialized', spark='')) }}
{% endmacro %}
