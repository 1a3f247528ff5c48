{% macro built_partitions(relation) %}
    {#- In a unit test, the given rows stand for the ledger too. -#}
    {%- if relation.is_cte %}{{ return(relation) }}{% endif -%}
    {{ return(api.Relation.create(relation.database, relation.schema, relation.identifier ~ '__partitions', 'table')) }}
{% endmacro %}
