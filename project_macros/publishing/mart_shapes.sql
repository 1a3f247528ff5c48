{% macro mart_shapes(nodes) %}
    {%- if on_spark() %}{{ return(spark_mart_shapes(nodes)) }}{% endif -%}
    {%- set query -%}
        select
            table_name as name,
            list({ 'name': column_name, 'type': data_type } order by column_index) as columns,
            any_value(views.sql) as view_sql
        from duckdb_columns() as columns
        left join duckdb_views() as views on columns.table_oid = views.view_oid
        where
            columns.database_name = current_database() and columns.schema_name = 'marts'
            and {{ is_one_of('table_name', nodes | map(attribute='alias') | list) }}
        group by table_name
    {%- endset -%}
    {%- set shapes = {} -%}
    {%- for shape in query_rows(query) %}{% do shapes.update({shape.name: shape}) %}{% endfor -%}
    {{ return(shapes) }}
{% endmacro %}


{% macro spark_mart_shapes(nodes) %}
    {%- set shapes = {} -%}
    {%- for node in nodes -%}
        {%- set described = described_table(node.relation_name) -%}
        {%- set columns = [] -%}
        {%- for column in described.columns -%}
            {%- do columns.append({'name': column.name, 'type': duckdb_type(column.type)}) -%}
        {%- endfor -%}
        {%- do shapes.update({node.alias: {'columns': columns, 'view_sql': described.get('view_text')} }) -%}
    {%- endfor -%}
    {{ return(shapes) }}
{% endmacro %}


{% macro duckdb_type(type) -%}
    {%- if type.name == 'array' %}{{ duckdb_type(type.element_type) }}[]
    {%- elif type.name == 'map' %}map({{ duckdb_type(type.key_type) }}, {{ duckdb_type(type.value_type) }})
    {%- elif type.name == 'decimal' %}double
    {%- else %}{{ 'timestamp' if type.name.startswith('timestamp') else type.name }}
    {%- endif -%}
{%- endmacro %}
