{# Runs the model's query on the new lines of each new day, stores what it gives, and leaves a view
   of the newest day. #}
{% materialization dump, default %}
    {%- set view = this.incorporate(type='view') -%}
    {%- do tideline.run_each_hook(pre_hooks) -%}

    {%- set day_count = tideline.dump_books('build', this, query=sql) -%}

    {%- if config.get('contract').enforced %}{% do tideline.check_contract('select * from ' ~ view) %}{% endif -%}
    {%- do persist_docs(view, model) if not flags.EMPTY -%}
    {%- do tideline.run_each_hook(post_hooks | selectattr('transaction')) -%}
    {%- do adapter.commit() -%}
    {%- do tideline.dump_books('report', this) if not flags.EMPTY -%}
    {%- do tideline.run_each_hook(post_hooks | rejectattr('transaction')) -%}
    {%- do store_raw_result('main', message='days read: ' ~ day_count, code='DUMP', rows_affected=none) -%}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}


{# Runs the model's query for each day that is new, changed or withdrawn. Its rows cannot be built
   again, so --full-refresh leaves them. #}
{% materialization incremental_versions, default %}
    {%- set table = this.incorporate(type='table') -%}
    {%- do tideline.run_each_hook(pre_hooks) -%}

    {%- set day_count, warning = tideline.dump_books('build_versions', this, query=sql) -%}

    {%- do exceptions.warn(warning) if warning -%}
    {%- if config.get('contract').enforced %}{% do tideline.check_contract('select * from ' ~ table) %}{% endif -%}
    {%- do persist_docs(table, model) if not flags.EMPTY -%}
    {%- do store_raw_result('main', message='days applied: ' ~ day_count, code='VERSIONS', rows_affected=none) -%}
    {%- do tideline.run_each_hook(post_hooks | selectattr('transaction')) -%}
    {%- do adapter.commit() -%}
    {%- do tideline.run_each_hook(post_hooks | rejectattr('transaction')) -%}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
