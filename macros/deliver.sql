{% macro deliver(key=none, compare=none, table=none, sets=[], as_of=none, groups=none,
    related=[], ignore=[], keyless=false, max_shrink=none, max_loss={},
    target='TIDELINE_SERVING_URL', types={}, indexes=[], day_before=none, misdated=[],
    keep_missing=false, mark_missing=none, stamp=none) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- if not model.get('compiled') or 'deliver(' in pre_hooks | map(attribute='sql') | join -%}
        {%- do exceptions.raise_compiler_error(
            "deliver() must be a quoted post-hook: "
            ~ "post_hook={'sql': \"{{ deliver(…) }}\", 'transaction': false}"
        ) -%}
    {%- endif -%}

    {%- for one in sets if one is not mapping or not one.get('relation') or not one.get('key')
        or one | select('in', ['keep_missing', 'mark_missing', 'stamp']) | list -%}
        {%- do exceptions.raise_compiler_error(
            "Each of deliver's sets is {'relation': ref(…), 'key': [set id, …]}."
        ) -%}
    {%- endfor -%}
    {%- set table = table or this.identifier -%}
    {%- if '://' in table -%}
        {%- do exceptions.raise_compiler_error(
            "deliver's table is a URL. Give the name alone, and the URL in TIDELINE_SERVING_URL."
        ) -%}
    {%- endif -%}

    {%- if target is not string or not modules.re.fullmatch('[A-Za-z_][A-Za-z0-9_]*', target) -%}
        {%- do exceptions.raise_compiler_error(
            "deliver's target is the name of the variable that holds a URL, such as 'REPORTS_URL'."
            ~ " For two databases, give the model two hooks."
        ) -%}
    {%- endif -%}

    {%- set reason = tideline.reason_to_hold() -%}
    {%- if reason and flags.WHICH == 'build' and not selected_resources -%}
        {#- A retry that passed without delivering would hide the failure that it was to mend. -#}
        {%- do exceptions.raise_compiler_error(table ~ " was not delivered: " ~ reason ~ ".") -%}
    {%- elif reason and flags.WHICH == 'build' and flags.QUIET and not flags.EMPTY -%}
        {%- do print(table ~ " was not delivered: " ~ reason ~ ".") -%}
    {%- elif reason -%}
        {%- do log(table ~ " was not delivered: " ~ reason ~ ".", info=true) -%}
    {%- else -%}
        {%- set call = {
            'macro': 'deliver',
            'adapter': adapter.type(),
            'model_id': model.unique_id,
            'nodes': graph.nodes,
            'parent': tideline.delivered_tables([{
                'relation': this, 'table': table, 'key': key, 'compare': compare, 'ignore': ignore,
                'keyless': keyless, 'max_shrink': max_shrink, 'max_loss': max_loss,
                'types': types, 'indexes': indexes,
                'keep_missing': keep_missing, 'mark_missing': mark_missing, 'stamp': stamp,
            }]) | first,
            'sets': tideline.delivered_tables(sets),
            'related': tideline.delivered_tables(related),
            'as_of': as_of and tideline.local_relation('(select (' ~ as_of ~ ') as as_of)'),
            'groups': groups,
            'day_before': day_before,
            'misdated': misdated,
            'target': target,
            'selected': selected_resources,
        } -%}
        {%- do adapter.store_relation('database', this, [], '', '', call) -%}
        {%- if call.get('answer') %}{% do store_result('main', call.answer) %}{% endif -%}
    {%- endif -%}
    {{ return('') }}
{% endmacro %}
