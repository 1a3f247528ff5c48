{% macro shape_faults(records, line_type) -%}
    {%- if tideline.on_spark() %}{{ return(spark_shape_faults(records)) }}{% endif -%}
with

declared (path, parent, key, found_as, words) as (
    values
    {%- for node in tideline.json_nodes_of(line_type) %}
    (
        {{ tideline.text_literals([node.path.replace('"', ''), node.parent.replace('"', ''), node.key]) }},
        {{ node.found_as + ['NULL'] }}, '{{ node.words }}'
    ){{ ',' if not loop.last }}
    {%- endfor %}
),

-- Paths lose their quotes, which DuckDB writes only around some keys.
nodes as (
    select
        shapes.shape,
        replace(node.fullkey, '"', '') as path,
        replace(node.path, '"', '') as parent,
        node.key,
        case when node.type = 'VARCHAR' then node.atom ->> '$' else node.type end as found_as
    from (select distinct shape from {{ records }} where shape is not null and fault is null) as shapes,
        json_tree(shapes.shape) as node
    where node.key is not null
)

select
    nodes.shape,
    replace(nodes.path[3:], '[0]', '[]') as field,
    declared.words as expected
from nodes
left join declared on nodes.parent = declared.parent and nodes.key = declared.key
where
    not list_contains(declared.found_as, nodes.found_as)
    or (declared.key is null and nodes.parent in (select path from declared where words = 'an object'))
{%- endmacro %}
