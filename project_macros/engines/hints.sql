{% macro materialized() %}
    {{ return(spelled('materialized', spark='')) }}
{% endmacro %}
