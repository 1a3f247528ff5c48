{% macro publish_deliveries(deliveries) %}
    {%- set id = 'model.tideline.deliveries' -%}
    {%- if execute and results is defined
        and id in results | selectattr('status', 'eq', 'success') | map(attribute='node.unique_id')
        and not reason_to_hold() -%}
        {#- Spark reads a copy of the log, which is now out of date. -#}
        {%- do delivery_log() -%}
        {%- do publish('delivery', [id], parts=whole_marts([deliveries])) -%}
    {%- endif -%}
{% endmacro %}
