{% macro dump_table(dump, name) %}
    {#- In a unit test, the given rows stand for the table. -#}
    {%- if dump.is_cte %}{{ return(dump) }}{% endif -%}
    {{ return(api.Relation.create(dump.database, dump.schema, dump.identifier ~ '__' ~ name, 'table')) }}
{% endmacro %}
