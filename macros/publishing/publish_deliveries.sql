{% macro publish_deliveries() %}
    {%- set id = 'model.tideline.deliveries' -%}
    {%- if execute and results is defined
        and id in results | selectattr('status', 'eq', 'success') | map(attribute='node.unique_id')
        and not reason_to_hold() -%}
        {%- do publish('delivery', [id], parts=whole_marts(['deliveries'])) -%}
    {%- elif not execute -%}
        {%- do ref('deliveries') -%}
    {%- endif -%}
{% endmacro %}
