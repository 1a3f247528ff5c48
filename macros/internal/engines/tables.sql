{% macro being_built() %}
    {{ return(draft_of(this) if tideline.on_spark() else this) }}
{% endmacro %}


{% macro run_statement(sql) %}
    {%- call statement('step') %}{{ sql }}{% endcall -%}
{% endmacro %}


{% macro replace_table(relation, sql, partition_by=none) %}
    {%- if tideline.on_spark() -%}
        {%- do write_draft(relation, sql, partition_by=partition_by) -%}
        {%- do adopt_draft(relation) -%}
    {%- else -%}
        {%- do tideline.run_statement('create or replace table ' ~ relation ~ ' as ' ~ sql) -%}
    {%- endif -%}
{% endmacro %}


{% macro append_rows(relation, sql) %}
    {%- do tideline.run_statement('insert into ' ~ relation ~ ' by name select * from (' ~ sql ~ '\n) as new_rows') -%}
{% endmacro %}


{% macro drop_partitions(relation, column, values) %}
    {%- if values -%}
        {%- do tideline.run_statement(tideline.spelled(
            'delete from ' ~ relation ~ ' where ' ~ tideline.is_one_of(column, values),
            spark='alter table ' ~ relation ~ ' drop if exists partition (' ~ column ~ " = '"
                ~ values | join("'), partition (" ~ column ~ " = '") ~ "')"
        )) -%}
    {%- endif -%}
{% endmacro %}


{% macro overwrite_partitions(relation, column, values, rows) %}
    {%- if tideline.on_spark() -%}
        {%- do tideline.run_statement('insert overwrite table ' ~ relation ~ ' by name select * from ' ~ rows) -%}
    {%- else -%}
        {%- do tideline.drop_partitions(relation, column, values) -%}
        {%- do tideline.append_rows(relation, 'select * from ' ~ rows) -%}
    {%- endif -%}
{% endmacro %}


{# DuckDB numbers the rows from 0, and frees a dropped table, only outside a transaction. #}
{% macro scratch_table(name, sql) %}
    {%- do adapter.commit() -%}
    {%- if tideline.on_spark() -%}
        {%- set relation = tideline.dump_table(this, name) -%}
        {%- do write_draft(relation, sql) -%}
        {{ return(draft_of(relation)) }}
    {%- endif -%}
    {%- do run_query('create or replace temp table ' ~ name ~ ' as ' ~ sql) -%}
    {{ return(name) }}
{% endmacro %}


{% macro drop_scratch_tables(tables) %}
    {%- do adapter.commit() -%}
    {%- for table in tables %}{% do run_query('drop table ' ~ table) %}{% endfor -%}
{% endmacro %}


{# DuckDB holds the side of a join in memory that it takes for the smaller, and takes a text file
   for 42 rows. This adds no row, and ten billion to its guess. #}
{% macro streamed(rows, column) -%}
    (select * from {{ rows }} union all by name (select null as {{ column }} from range(1e10::bigint) limit (select 0)))
{%- endmacro %}
