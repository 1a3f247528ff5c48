{% materialization incremental_partitions, default %}
    {%- set column = config.meta_require('partition_by') -%}
    {#- dbt fails here, and says what to add, if the model does not depend on its versions. -#}
    {%- do ref(config.meta_require('versions')) -%}
    {%- set table, ledger = this.incorporate(type='table'), tideline.built_partitions(this) -%}
    {%- set wanted = tideline.wanted_versions(sql) -%}

    {%- do tideline.run_each_hook(pre_hooks | sort(attribute='transaction')) -%}
    {%- if config.get('contract').enforced and not tideline.on_spark() -%}
        {%- do get_assert_columns_equivalent(sql) -%}
    {%- endif -%}
    {%- do store_raw_result('main', message='unchanged', code='OK', rows_affected=none) -%}

    {%- set columns = tideline.match_columns(sql, wanted) if tideline.has_partitions() else 'new' -%}
    {%- set is_new = columns in ('new', 'replaced') -%}
    {%- set built = none if is_new else ledger -%}
    {%- set changes = tideline.query_rows(tideline.changed_partitions(wanted, built)) -%}
    {%- set stale = changes | selectattr('is_stale') | list -%}

    {#- A model that lists its files has no marker, and new columns make its list longer. -#}
    {%- set lists_again = columns in ('added', 'replaced') and not tideline.stale_markers(sql) -%}
    {%- set new_rows -%}
        select * from (
            {{ tideline.fill_stale_markers(render(model.raw_code) if lists_again else sql, stale) }}
        ) as new_rows
        where {{ tideline.in_partitions([column], stale) }}
    {%- endset -%}
    {%- if is_new or changes or post_hooks -%}
        {%- do tideline.replace_partitions(new_rows, column, changes | selectattr('is_built') | list, is_new) -%}
    {%- endif -%}
    {%- if is_new or changes -%}
        {%- do tideline.record_versions(wanted, built, into=ledger) -%}
    {%- endif -%}

    {%- do persist_docs(table, model) -%}
    {%- do adapter.commit() -%}
    {%- do tideline.run_each_hook(post_hooks | rejectattr('transaction')) -%}
    {{ return({'relations': [table, ledger]}) }}
{% endmaterialization %}
