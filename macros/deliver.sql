{% macro deliver(key=none, compare=none, table=none, sets=[], as_of=none, groups=none) %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- if not model.get('compiled') or 'deliver(' in pre_hooks | map(attribute='sql') | join -%}
        {%- do exceptions.raise_compiler_error(
            "deliver() must be a quoted post-hook: "
            ~ "post_hook={'sql': \"{{ deliver(…) }}\", 'transaction': false}"
        ) -%}
    {%- endif -%}

    {%- set children = [] -%}
    {%- for one in sets -%}
        {%- if one is not mapping or not one.get('relation') or not one.get('key') -%}
            {%- do exceptions.raise_compiler_error(
                "Each of deliver's sets is {'relation': ref(…), 'key': [set id, …]}."
            ) -%}
        {%- endif -%}
        {%- do children.append(dict(one, table=one.get('table') or one.relation.identifier)) -%}
    {%- endfor -%}

    {%- set table = table or this.identifier -%}
    {%- set reason = tideline.reason_to_hold() -%}
    {%- if reason and flags.WHICH == 'build' and not selected_resources -%}
        {#- A retry that passed without delivering would hide the failure that it was to mend. -#}
        {%- do exceptions.raise_compiler_error(table ~ " was not delivered: " ~ reason ~ ".") -%}
    {%- elif reason -%}
        {%- do log(table ~ " was not delivered: " ~ reason ~ ".", info=true) -%}
    {%- else -%}
        {%- for child in children -%}
            {%- do child.update(relation=tideline.local_relation(child.relation)) -%}
        {%- endfor -%}
        {%- do adapter.store_relation('database', this, [], '', '', {
            'macro': 'deliver',
            'adapter': adapter.type(),
            'relation': tideline.local_relation(this),
            'table': table,
            'key': key,
            'compare': compare,
            'sets': children,
            'as_of': as_of and tideline.local_relation('(select (' ~ as_of ~ ') as as_of)'),
            'groups': groups,
        }) -%}
    {%- endif -%}
    {{ return('') }}
{% endmacro %}
