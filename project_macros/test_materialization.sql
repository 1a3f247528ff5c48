{% materialization test, default %}
    {%- if config.meta_get('versions') and flags.WHICH == 'build' and not should_store_failures() -%}
        {%- do check_new_partitions() -%}
        {{ return({'relations': []}) }}
    {%- endif -%}
    {%- set result = dbt.materialization_test_default() -%}
    {#- dbt reports only how many rows a test found, and an operator needs to read them. -#}
    {%- if load_result('main').table.rows[0][0] and 'message' in column_types(sql) -%}
        {%- do warn(sql) -%}
    {%- endif -%}
    {{ return(result) }}
{% endmaterialization %}


{# A partition stays stale until it passes, so a failure holds in every later build. #}
{% macro check_new_partitions() %}
    {%- set ledger = built_partitions(this.incorporate(path={'schema': generate_schema_name('intermediate', none)})) -%}
    {%- if flags.FULL_REFRESH and load_relation(ledger) -%}
        {%- do adapter.drop_relation(load_relation(ledger)) -%}
    {%- endif -%}
    {%- set checked = load_relation(ledger) -%}
    {%- set wanted = wanted_versions(settings=[code_version(model.unique_id)]) -%}
    {%- set stale = query_rows(changed_partitions(wanted, checked)) -%}
    {%- call statement('main', fetch_result=true) -%}
        {{ get_test_sql(fill_stale_markers(sql, stale), config.get('fail_calc'), config.get('warn_if'), config.get('error_if'), none) }}
    {%- endcall -%}
    {%- if stale and not load_result('main').table.rows[0][0] -%}
        {%- do record_versions(wanted, checked, into=ledger) -%}
    {%- endif -%}
    {%- do adapter.commit() -%}
{% endmacro %}
