{% macro build_partitions(column, ledger) %}
    {%- set wanted = tideline.wanted_versions(sql) -%}
    {%- set nodes = tideline.code_behind(model.unique_id) -%}
    {%- set code = tideline.code_version(model.unique_id, nodes) -%}
    {%- set stored = tideline.stored_partitions(wanted, ledger) -%}

    {#- A model upstream that this run left out may still hold the rows of its earlier SQL. The
        mark makes the first run that selects them all build these partitions once more. -#}
    {%- set left_out = nodes | rejectattr('unique_id', 'in', selected_resources) -%}
    {%- set is_confirmed = left_out | rejectattr('config.materialized', 'eq', 'ephemeral') | list == [] -%}
    {%- set code = code if is_confirmed or code in stored | map(attribute='code_version') else code ~ ' unconfirmed' -%}
    {#- After --empty, the versions model may list nothing until it is built again. -#}
    {%- if stored and not is_confirmed and not tideline.query_rows('select 1 from ' ~ wanted ~ ' limit 1') -%}
        {{ return('') }}
    {%- endif -%}

    {%- set columns = tideline.match_columns(sql, stored | selectattr('is_gone') | list | length > 0) -%}
    {%- set is_new = columns == 'replaced' -%}
    {%- set rebuilds_all = columns == 'added' or should_full_refresh() -%}
    {%- set has_old_code = stored | selectattr('can_be_built') | rejectattr('code_version', 'eq', code) | list -%}
    {%- set is_outdated = stored and (is_new or rebuilds_all or has_old_code) -%}
    {%- if is_outdated -%}
        {%- do tideline.mark_outdated(wanted, ledger, but_for_code=none if is_new or rebuilds_all else code) -%}
    {%- endif -%}

    {%- set built = none if is_new else ledger -%}
    {%- set changes = tideline.query_rows(tideline.changed_partitions(wanted, built)) -%}
    {%- set stale = changes | selectattr('is_stale') | list -%}

    {#- A model that lists its files has no marker, and its list has just become longer. -#}
    {%- set lists_again = is_outdated and not tideline.stale_markers(sql) -%}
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
        {%- do tideline.record_versions(wanted, built, into=ledger, code=code) -%}
    {%- endif -%}
{% endmacro %}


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


{% macro match_columns(sql, has_gone_partitions) %}
    {%- if not (has_gone_partitions or tideline.has_partitions()) %}{{ return('replaced') }}{% endif -%}
    {%- set stored, given = tideline.column_types('select * from ' ~ this), tideline.column_types(sql) -%}
    {%- set only_appends = config.get('on_schema_change') == 'append_new_columns' -%}
    {%- if not (has_gone_partitions or only_appends or config.get('full_refresh') is false) -%}
        {{ return('same' if stored == given else 'replaced') }}
    {%- endif -%}

    {%- for name, type in given.items() if stored.get(name, type) != type -%}
        {%- do exceptions.raise_compiler_error(
            this.identifier ~ " stores " ~ name ~ " as " ~ stored[name] ~ ", and its query now gives " ~ type
            ~ ". Its rows cannot all be built again, so cast the column or give it a new name."
        ) -%}
    {%- endfor -%}
    {%- set added = given | reject('in', stored) | list -%}
    {%- for name in added -%}
        {%- do tideline.run_statement('alter table ' ~ this ~ ' add column ' ~ adapter.quote(name) ~ ' ' ~ given[name]) -%}
    {%- endfor -%}
    {{ return('added' if added and not only_appends else 'same') }}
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
