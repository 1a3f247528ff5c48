{% macro plugin_log(log, is_for_view=true) %}
    {%- set name = log.identifier.removeprefix('tideline_') if is_for_view else none -%}
    {{ return(local_query('select * from ' ~ spelled(log, spark='main.' ~ log.identifier), name=name)) }}
{% endmacro %}
