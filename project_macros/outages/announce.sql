{% macro announce(model) -%}
    {%- set sql = caller() -%}
    {#- dbt reports only how many rows a test found, and an operator needs to read them. -#}
    {%- if execute and flags.WHICH in ('build', 'test', 'retry') and load_relation(model) is not none -%}
        {%- for row in tideline.query_rows(sql) | sort(attribute='message') -%}
            {%- do exceptions.warn('[WARNING]: ' ~ row.message) -%}
        {%- endfor -%}
    {%- endif -%}
    {{ sql }}
{%- endmacro %}
