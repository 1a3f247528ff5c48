{% macro keep_copies_until_read(source) %}
    {%- if execute and model.resource_type == 'model' and flags.WHICH in ('build', 'run') -%}
        {%- do adapter.store_relation('files', this, [], '', '', {
            'macro': 'keep_copies_until_read',
            'adapter': adapter.type(),
            'model_id': model.unique_id,
            'nodes': graph.nodes,
            'source': source if source is string else source.identifier,
        }) -%}
    {%- endif -%}
{% endmacro %}
