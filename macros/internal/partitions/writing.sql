{% macro replace_partitions(new_rows, column, outdated, is_new) %}
    {%- set is_outdated = tideline.in_partitions([column], outdated) if outdated -%}
    {%- if tideline.on_spark() %}{{ return(spark_replace_partitions(new_rows, column, is_outdated, is_new)) }}{% endif -%}
    {%- if is_new and load_relation(this) %}{% do adapter.drop_relation(load_relation(this)) %}{% endif -%}
    {%- call statement('main') -%}
        {%- if is_new -%}
            {{ create_table_as(false, this, new_rows) }}
        {%- else -%}
            {% if is_outdated %}delete from {{ this }} where {{ is_outdated }};{% endif %}
            insert into {{ this }} by name {{ new_rows }}
        {%- endif -%}
    {%- endcall -%}
    {%- do tideline.run_each_hook(post_hooks | selectattr('transaction')) -%}
{% endmacro %}


{% macro match_columns(sql, wanted) %}
    {%- set stored, given = tideline.column_types('select * from ' ~ this), tideline.column_types(sql) -%}
    {%- set added = given | reject('in', stored) | list -%}
    {%- set only_appends = config.get('on_schema_change') == 'append_new_columns' -%}
    {%- set keeps_rows = only_appends or config.get('full_refresh') is false -%}
    {%- for name, type in given.items() if keeps_rows and stored.get(name, type) != type -%}
        {%- do exceptions.raise_compiler_error(
            this.identifier ~ " stores " ~ name ~ " as " ~ stored[name] ~ ", and its query now gives " ~ type
            ~ ". Its rows cannot all be built again, so cast the column or give it a new name."
        ) -%}
    {%- endfor -%}
    {%- if (not added if keeps_rows else stored == given) %}{{ return('same') }}{% endif -%}

    {%- set column, ledger = config.meta_get('partition_by'), tideline.built_partitions(this) -%}
    {%- set outdated -%}
        select {{ column }}, if(wanted.version is null, built.version, 'outdated') as version
        from {{ ledger }} as built
        left join {{ wanted }} as wanted using ({{ column }})
    {%- endset -%}
    {%- if not only_appends %}{% do tideline.replace_table(ledger, outdated) %}{% endif -%}
    {%- for name in added if keeps_rows -%}
        {%- do tideline.run_statement('alter table ' ~ this ~ ' add column ' ~ adapter.quote(name) ~ ' ' ~ given[name]) -%}
    {%- endfor -%}
    {{ return('added' if keeps_rows else 'replaced') }}
{% endmacro %}


{% macro column_types(sql) %}
    {%- set types = {} -%}
    {%- for row in run_query(tideline.spelled('describe ', spark='describe query ') ~ sql).rows -%}
        {%- do types.update({row[0]: row[1]}) -%}
    {%- endfor -%}
    {{ return(types) }}
{% endmacro %}


{% macro run_each_hook(hooks) %}
    {#- On Spark, dbt's own runner would send a commit, and would not fetch: a lazy check then never runs. -#}
    {%- for hook in hooks -%}
        {%- set sql = render(hook.sql) | trim -%}
        {%- if sql %}{% call statement(fetch_result=true, auto_begin=hook.transaction) %}{{ sql }}{% endcall %}{% endif -%}
    {%- endfor -%}
{% endmacro %}
