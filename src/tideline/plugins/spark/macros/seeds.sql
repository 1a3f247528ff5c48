{% macro spark__load_csv_rows(model, agate_table) %}
    {#- dbt-spark's session pastes values in unescaped, and writes an empty cell as 'None'. -#}
    {%- set types = model.config.column_types -%}
    {%- set sql -%}
        insert into {{ this }} values
        {%- for row in agate_table.rows %}
        (
            {%- for name, value in row.items() -%}
                {{ 'null' if value is none else tideline.text_literal(value) }}::{{ types.get(name, 'string') }}
                {{- ', ' if not loop.last -}}
            {%- endfor -%}
        ){{ ',' if not loop.last }}
        {%- endfor -%}
    {%- endset -%}
    {%- if agate_table.rows %}{% do run_query(sql) %}{% endif -%}
    {{ return(sql) }}
{% endmacro %}
