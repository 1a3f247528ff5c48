{% macro shape_faults(records, fields) -%}
    {%- if tideline.on_spark() %}{{ return(spark_shape_faults(records, fields)) }}{% endif -%}
with

declared (path, found_as, words) as (
    values
    {%- for path, type in tideline.json_paths_of(tideline.json_line_type(fields)).items() %}
    ('{{ path }}', {{ type.found_as + ['NULL'] }}, '{{ type.words }}'){{ ',' if not loop.last }}
    {%- endfor %}
),

nodes as (
    select
        shapes.shape,
        node.fullkey as path,
        node.path as parent_path,
        case when node.type = 'VARCHAR' then node.atom ->> '$' else node.type end as found_as
    from (select distinct shape from {{ records }} where shape is not null) as shapes,
        json_tree(shapes.shape) as node
)

select
    nodes.shape,
    replace(nodes.path[3:], '[0]', '[]') as field,
    declared.words as expected
from nodes
left join declared on nodes.path = declared.path
where
    not list_contains(declared.found_as, nodes.found_as)
    or (
        declared.path is null
        and nodes.parent_path in (select path from declared where words = 'an object')
    )
{%- endmacro %}
