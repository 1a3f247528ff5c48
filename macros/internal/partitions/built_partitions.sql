{% macro built_partitions(model_relation) %}
    {{ return(api.Relation.create(
        database=model_relation.database,
        schema=model_relation.schema,
        identifier=model_relation.identifier ~ '__partitions',
        type='table'
    )) }}
{% endmacro %}
