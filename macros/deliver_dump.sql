{% macro deliver_dump() %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {%- set node = tideline.dump_behind(model) -%}
    {%- set dump, relation = node.config.meta.dump, tideline.relation_of(node) -%}
    {%- set delivered = tideline.column_types('select * from ' ~ this) -%}

    {%- set sets = [] -%}
    {%- for list in graph.nodes.values() if list.config.get('meta', {}).get('dump_list') and node.unique_id in list.depends_on.nodes -%}
        {%- set field = dump.fields | selectattr('column', 'eq', list.config.meta.dump_list) | first -%}
        {%- if list.unique_id in model.depends_on.nodes -%}
            {%- set position = tideline.own_name('position', field.type[0] if field.type[0] is mapping else []) -%}
            {%- do sets.append({'relation': tideline.relation_of(list), 'key': [field.compared, position]}) -%}
        {%- elif field.compared in delivered -%}
            {%- do exceptions.raise_compiler_error(
                model.name ~ " delivers " ~ field.compared ~ " without its lists. Add this line to it: -- depends_on: {"
                ~ "{ ref('" ~ list.name ~ "') }}"
            ) -%}
        {%- endif -%}
    {%- endfor -%}

    {#- Otherwise the day's date would change every row. -#}
    {%- set lagging = [dump.own.snapshot_date] -%}
    {%- for field in dump.fields if field.is_ignored %}{% do lagging.extend([field.column, field.compared]) %}{% endfor -%}

    {{ tideline.deliver(**dict({
        'key': dump.fields | selectattr('is_key') | sort(attribute='key_position') | map(attribute='column') | list,
        'compare': dump.own.record_hash if dump.own.record_hash in delivered else none,
        'ignore': lagging | unique | select('in', delivered) | list,
        'sets': sets,
        'as_of': 'select max(snapshot_date) from ' ~ tideline.dump_table(relation, 'snapshots'),
        'groups': dump.groups,
        'max_shrink': dump.max_shrink,
        'max_loss': dump.max_loss,
        'day_before': none if kwargs | select('in', ['key', 'compare', 'ignore']) | list else tideline.day_before(dump, relation, delivered),
    }, **kwargs)) }}
{% endmacro %}
