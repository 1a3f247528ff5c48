{# dbt passes the name in quotes. dbt-duckdb then finds no schema, and creates each in every run. #}
{% macro duckdb__list_schemas(database) %}
    {{ return(dbt.duckdb__list_schemas(database and database.strip('"'))) }}
{% endmacro %}
