{% macro announce(sql, kind, is_model=false, newest_day=none) %}
    {%- set call = {
        'macro': 'announce',
        'adapter': adapter.type(),
        'model_id': model.unique_id,
        'nodes': graph.nodes,
        'kind': kind,
        'rows': tideline.query_rows(sql),
        'muted': var('muted_alerts', []),
        'is_model': is_model,
        'is_held': is_model and tideline.reason_to_hold(),
        'newest_day': newest_day,
        'publish': is_model and context.get('publish_status'),
    } -%}
    {%- do adapter.store_relation('database', this, [], '', '', call) -%}

    {%- set new = call.answer.new -%}
    {#- --quiet hides dbt's warnings, and cron mails only what is printed. -#}
    {%- if new and flags.QUIET %}{% do print('[WARNING]: ' ~ new | join('\n[WARNING]: ')) %}{% endif -%}
    {%- set lines = [] -%}
    {%- for line in new %}{% do lines.append('[WARNING]: ' ~ line) %}{% endfor -%}
    {%- for line in call.answer.still_open %}{% do lines.append('[STILL OPEN]: ' ~ line) %}{% endfor -%}
    {%- if lines %}{% do exceptions.warn(lines | join('\n')) %}{% endif -%}
    {%- if call.answer.errors %}{% do exceptions.raise_database_error(call.answer.errors | join('\n')) %}{% endif -%}
{% endmacro %}


{% macro newest_day_of(days) %}
    {%- if not days %}{{ return(none) }}{% endif -%}
    {%- set name, _, column = days.partition('.') -%}
    {%- set found = [] -%}
    {%- for id in model.depends_on.nodes if graph.nodes.get(id, {}).name == name %}{% do found.append(graph.nodes[id]) %}{% endfor -%}
    {%- if not (found and column) -%}
        {%- do exceptions.raise_compiler_error(
            "meta's days is '" ~ days ~ "', but must be 'model.column', of a model that " ~ model.name ~ " refers to."
        ) -%}
    {%- endif -%}
    {{ return(tideline.query_rows('select max(' ~ column ~ ') as day from ' ~ found[0].relation_name)[0].day) }}
{% endmacro %}
