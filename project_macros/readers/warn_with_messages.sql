{% macro warn_with_messages(sql) %}
    {%- do config(severity='warn') -%}
    {#- dbt itself prints only how many rows a test found. -#}
    {%- if execute and flags.WHICH in ('build', 'test', 'retry') -%}
        {%- set first = "select message from (" ~ sql ~ "\n) as found order by message limit 50" -%}
        {%- for row in run_query(first).rows %}{% do log("Warning: " ~ row[0], info=true) %}{% endfor -%}
    {%- endif -%}
    {{ sql }}
{% endmacro %}
