{# The model's SQL is the function's body, and its `signature` the parameters and result. #}
{% materialization stored_function, default %}
    {%- set signature = config.require('signature') -%}
    {%- set version = local_md5(signature ~ sql) -%}
    {%- set current -%}
        select 1 from information_schema.routines
        where
            routine_schema = '{{ this.schema | replace("'", "''") }}' and routine_name = '{{ this.identifier }}'
            and routine_comment = '{{ version }}'
    {%- endset -%}
    {#- MySQL cannot replace a function in one step, and readers would notice the gap. -#}
    {% if run_query(current).rows %}
        {% do store_raw_result('main', message='unchanged', code='OK', rows_affected=none) %}
    {% else %}
        {%- set can_replace = target.type == 'mariadb' -%}
        {% if not can_replace %}
            {% call statement('drop') %}drop function if exists {{ this }}{% endcall %}
        {% endif %}
        {% call statement('main') -%}
            create {{ 'or replace' if can_replace }} function {{ this }} {{ signature }}
            deterministic sql security invoker comment '{{ version }}'
            {{ sql }}
        {%- endcall %}
    {% endif %}
    {{ return({'relations': []}) }}
{% endmaterialization %}
