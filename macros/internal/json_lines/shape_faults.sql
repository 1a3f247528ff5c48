{% macro shape_faults(records, line_type) -%}
    {%- if tideline.on_spark() %}{{ return(spark_shape_faults(records)) }}{% endif -%}
    {%- set nodes = tideline.json_nodes_of(line_type) -%}
    {%- set paths = '[' ~ tideline.text_literals(nodes | map(attribute='path') | list) ~ ']' -%}
with

-- What each shape has at each declared path. Nothing is looked at inside a `json` or unknown field.
nodes as (
    select
        shape,
        unnest([
            {%- for node in nodes %}
            {
                field: {{ tideline.text_literal(node.field) }},
                keys: [{{ tideline.text_literals(node.names) }}]::text[],
                found_as: {{ node.found_as + ['NULL'] }},
                words: '{{ node.words }}'
            },
            {%- endfor %}
        ]) as declared,
        unnest(json_type(shape, {{ paths }})) as type,
        unnest(json_extract_string(shape, {{ paths }})) as text,
        unnest(json_keys(shape, {{ paths }})) as keys
    from (select distinct shape from {{ records }} where shape is not null and fault is null) as shapes
),

judged as (
    select *, not list_contains(declared.found_as, if(type = 'VARCHAR', text, type)) as is_wrong
    from nodes
    where type is not null
)

-- A field of the wrong type, or else the unknown fields of an object.
select
    shape,
    unnest(case
        when is_wrong then [declared.field]
        when declared.words = 'an object' then [
            concat_ws('.', nullif(declared.field, ''), key) for key in keys if key not in declared.keys
        ]
    end) as field,
    if(is_wrong, declared.words, null) as expected
from judged
{%- endmacro %}
