{% macro delivery_log(log='main.tideline_delivery_log') %}
    {{ return(local_query('select * from ' ~ log, name='delivery_log')) }}
{% endmacro %}
