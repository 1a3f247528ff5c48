{# The way to tideline/dumps/, which keeps a dump's books. `relation` is the dump's model, or one
   that is built from it. #}
{% macro dump_books(task, relation=none) %}
    {#- The plugin is loaded with dbt's first connection. -#}
    {%- do load_relation(this) if model.resource_type == 'model' -%}
    {%- set call = {'macro': 'dump_books', 'task': task, 'relation': relation, 'arguments': kwargs, 'context': context} -%}
    {%- do adapter.store_relation('files', relation, [], '', '', call) -%}
    {{ return(call.answer) }}
{% endmacro %}


{% macro declaration(relation) %}
    {{ return(tideline.dump_books('declaration', relation) if execute else none) }}
{% endmacro %}
