{% macro publish(domain, mart_ids, parts) %}
    {%- set nodes = [] -%}
    {%- for id in mart_ids %}{% do nodes.append(graph.nodes[id]) %}{% endfor -%}
    {%- set shapes = mart_shapes(nodes) -%}

    {%- set marts = {} -%}
    {%- for node in nodes -%}
        {%- set shape = shapes[node.alias] -%}
        {%- set reads_only_marts = node.depends_on.nodes | reject('in', mart_ids) | list == [] -%}
        {%- set view_sql = shape.view_sql and spelled(
            shape.view_sql, spark='CREATE VIEW AS ' ~ shape.view_sql.replace(node.schema ~ '.', 'marts.')
        ) -%}
        {%- do marts.update({node.alias: {
            'relation': node.relation_name,
            'description': node.description,
            'described_columns': node.columns,
            'columns': shape.columns,
            'view_sql': view_sql,
            'is_derived': reads_only_marts and view_sql and spelled(true, spark=node.config.meta.get('is_portable')),
        }}) -%}
    {%- endfor -%}

    {%- set call = {'domain': domain, 'marts': marts, 'parts': query_rows(parts), 'write': write_parquet} -%}
    {%- do adapter.store_relation('publishing', this, [], '', '', call) -%}
    {{ return(call.answer) }}
{% endmacro %}
