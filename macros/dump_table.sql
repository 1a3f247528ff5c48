{% macro dump_table(dump, name) %}
    {#- In a unit test, the given rows stand for the table. -#}
    {{ return(tideline.dump_books('table', dump, name=name) if execute and not dump.is_cte else dump) }}
{% endmacro %}
