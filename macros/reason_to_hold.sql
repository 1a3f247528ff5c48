{% macro reason_to_hold() %}
    {%- if not execute %}{{ return('dbt is only parsing') }}{% endif -%}
    {%- set question = {'macro': 'reason_to_hold', 'model_id': model.unique_id, 'nodes': graph.nodes} -%}
    {%- do adapter.store_relation('database', this, [], '', '', question) -%}
    {%- set answer = question.get('answer') or "tideline's plugin gave no answer" -%}
    {{ return(none if answer == 'go' else answer) }}
{% endmacro %}
