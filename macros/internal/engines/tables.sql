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


{% macro scratch_table(name, sql) %}
    {%- if tideline.on_spark() -%}
        {%- set relation = tideline.dump_table(this, name) -%}
        {%- do write_draft(relation, sql) -%}
        {{ return(draft_of(relation)) }}
    {%- endif -%}
    {%- do run_query('create or replace temp table ' ~ name ~ ' as ' ~ sql) -%}
    {{ return(name) }}
{% endmacro %}


{# DuckDB frees a dropped table only outside a transaction. #}
{% macro drop_scratch_tables(tables) %}
    {%- do adapter.commit() -%}
    {%- for table in tables %}{% do run_query('drop table ' ~ table) %}{% endfor -%}
{% endmacro %}


{# On DuckDB, numbering takes one thread. Between materialized CTEs, each of which streams to its
   only reader, the rows are still made and stored on all of them. #}
{% macro numbered(rows, column, first) -%}
    {%- set apart, number = tideline.spelled(['materialized', 'row_number() over () - 1'], spark=['', 'monotonically_increasing_id()']) -%}
    with
    unnumbered as {{ apart }} ({{ rows }}),
    numbered as {{ apart }} (select *, {{ first }} + {{ number }} as {{ column }} from unnumbered)
    select * from numbered
{%- endmacro %}


{# DuckDB holds the side of a join in memory that it takes for the smaller, and takes a text file
   for 42 rows. This adds no row, and ten billion to its guess. #}
{% macro streamed(rows, column) -%}
    (select * from {{ rows }} union all by name (select null as {{ column }} from range(1e10::bigint) limit (select 0)))
{%- endmacro %}
