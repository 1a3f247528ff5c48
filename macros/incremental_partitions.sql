{% materialization incremental_partitions, default %}
    {%- set column = config.meta_require('partition_by') -%}
    {#- dbt fails here, and says what to add, if the model does not depend on its versions. -#}
    {%- do ref(tideline.versions_model()) -%}
    {%- set table, ledger = this.incorporate(type='table'), tideline.built_partitions(this) -%}

    {%- do tideline.run_each_hook(pre_hooks | sort(attribute='transaction')) -%}
    {%- if config.get('contract').enforced and not tideline.on_spark() -%}
        {%- do get_assert_columns_equivalent(sql) -%}
    {%- endif -%}
    {%- do store_raw_result('main', message='unchanged', code='OK', rows_affected=none) -%}

    {%- set only_checks = flags.EMPTY and load_relation(this) -%}
    {%- if only_checks -%}
        {#- The query is checked, and what is stored stays as it is. -#}
        {%- do tideline.column_types(sql) -%}
    {%- else -%}
        {%- do tideline.build_partitions(column, ledger) -%}
        {%- do persist_docs(table, model) -%}
    {%- endif -%}

    {%- do adapter.commit() -%}
    {%- do tideline.run_each_hook(post_hooks | rejectattr('transaction')) -%}
    {{ return({'relations': [] if only_checks else [table, ledger]}) }}
{% endmaterialization %}
