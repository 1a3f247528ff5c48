{% macro publish(domain, mart_ids, parts) %}
    {%- set nodes = {} -%}
    {%- for id in mart_ids -%}
        {%- set node = graph.nodes[id] -%}
        {%- do nodes.update({node.alias: {
            'relation': node.relation_name,
            'description': node.description,
            'columns': node.columns,
            'reads_only_marts': node.depends_on.nodes | reject('in', mart_ids) | list == [],
        }}) -%}
    {%- endfor -%}

    {%- set marts -%}
        with

        shapes as (
            select
                table_name as name,
                list({ 'name': column_name, 'type': data_type } order by column_index) as columns
            from duckdb_columns()
            where database_name = current_database() and schema_name = 'marts'
                and table_name in {{ nodes | list }}
            group by table_name
        ),

        definitions as (
            select shapes.*, views.sql as view_sql
            from shapes
            left join duckdb_views() as views
                on views.database_name = current_database() and views.schema_name = 'marts'
                and shapes.name = views.view_name
        ),

        -- New columns or new SQL make a new version of every part.
        mart_parts as (
            select
                parts.mart as name,
                list({
                    'relation': parts.relation,
                    'row_filter': parts.row_filter,
                    'version': md5(concat(parts.version, definitions.columns::text, definitions.view_sql))
                }) as parts
            from ({{ parts }}
            ) as parts
            inner join definitions on parts.relation = definitions.name
            group by parts.mart
        )

        select * from definitions
        left join mart_parts using (name)
        order by list_position({{ nodes | list }}, name)
    {%- endset -%}

    {%- set call = {
        'domain': domain, 'nodes': nodes, 'marts': query_rows(marts), 'write': write_parquet
    } -%}
    {%- do adapter.store_relation('publishing', this, [], '', '', call) -%}
    {{ return(call.answer) }}
{% endmacro %}
