{% macro publish_status() %}
    {%- set ids, marts = [], [] -%}
    {%- for node in graph.nodes.values() if node.resource_type == 'model' and node.path.startswith('marts/status/') -%}
        {%- set mart = adapter.get_relation(node.database, node.schema, node.alias) -%}
        {%- if mart %}{% do ids.append(node.unique_id) %}{% do marts.append(mart) %}{% endif -%}
    {%- endfor -%}
    {%- if not marts %}{{ return('') }}{% endif -%}
    {#- Spark reads copies of the plugin's tables, which are now out of date. -#}
    {%- for log in graph.sources.values() if log.source_name == 'tideline' and on_spark() -%}
        {%- do plugin_log(log) -%}
    {%- endfor -%}
    {%- do publish('delivery', ids, parts=whole_marts(marts)) -%}
{% endmacro %}


{% macro end_build() %}
    {%- if execute and results is defined and flags.WHICH == 'build' and not flags.EMPTY -%}
        {%- do adapter.store_relation('database', this, [], '', '', {'macro': 'end_build', 'nodes': graph.nodes}) -%}
        {%- do publish_status() -%}
    {%- endif -%}
{% endmacro %}
