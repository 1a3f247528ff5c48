{# Each step leaves the tables in a state that the next build can go on from, since Spark has no
   transactions. Readers see a new day only once `snapshots` lists it. #}
{% materialization dump, default %}
    {%- set dump = config.meta_require('dump') -%}
    {%- set files = modules.re.search('-- files: (.*)', sql)[1] -%}
    {%- set view = this.incorporate(type='view') -%}
    {%- do tideline.run_each_hook(pre_hooks) -%}

    {%- do tideline.prepare_dump_tables(dump) -%}
    {%- do tideline.adopt_older_format(dump, files) -%}

    {%- set days = [] if flags.EMPTY else tideline.query_rows(tideline.wanted_days(dump, files)) -%}
    {%- set unread = days | selectattr('must_be_read') | sort(attribute='snapshot_date') -%}
    {%- for day in unread %}{% do tideline.read_day(dump, day) %}{% endfor -%}
    {%- if not flags.EMPTY -%}
        {%- do tideline.judge_days(dump, days) -%}
        {%- do tideline.compare_days(dump, days) -%}
        {%- do tideline.replace_table(tideline.dump_table(this, 'snapshots'), tideline.counted_days(dump)) -%}
        {%- do tideline.prune_dump(dump) -%}
    {%- endif -%}
    {%- do tideline.refresh_sets(dump) -%}

    {%- do tideline.run_statement('create or replace view ' ~ view ~ ' as ' ~ sql) -%}
    {%- if config.get('contract').enforced and not tideline.on_spark() %}{% do get_assert_columns_equivalent(sql) %}{% endif -%}
    {%- do persist_docs(view, model) -%}
    {%- do tideline.run_each_hook(post_hooks | selectattr('transaction')) -%}
    {%- do adapter.commit() -%}

    {%- if not flags.EMPTY %}{% do tideline.report_on_dump(dump, days) %}{% endif -%}
    {%- do tideline.run_each_hook(post_hooks | rejectattr('transaction')) -%}
    {%- do store_raw_result('main', message='days read: ' ~ unread | length, code='DUMP', rows_affected=none) -%}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}
