{% macro dumps_behind(node) %}
    {%- set found, seen, queue = {}, {}, [node] -%}
    {%- for child in queue -%}
        {%- for id in child.depends_on.get('nodes', []) if id in graph.nodes and id not in seen -%}
            {%- set parent = seen.setdefault(id, graph.nodes[id]) -%}
            {%- do found.update({id: parent}) if parent.config.materialized == 'dump' else queue.append(parent) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(found) }}
{% endmacro %}


{% macro dump_behind(node) %}
    {%- set dumps = tideline.dumps_behind(node).values() | list -%}
    {%- if dumps | length != 1 -%}
        {%- do exceptions.raise_compiler_error(
            node.name ~ " must be built from one newest_dump model, and has " ~ dumps | length ~ " behind it."
            ~ " For a model of several dumps, use deliver()."
        ) -%}
    {%- endif -%}
    {{ return(dumps[0]) }}
{% endmacro %}


{% macro relation_of(node) %}
    {{ return(api.Relation.create(node.database, node.schema, node.alias)) }}
{% endmacro %}


{% macro tables_delivered_from(dump_id) %}
    {%- set tables = [] -%}
    {%- for node in graph.nodes.values() -%}
        {%- set hooks = node.config.get('post-hook', []) | map(attribute='sql') | join -%}
        {%- if 'deliver' in hooks and dump_id in tideline.dumps_behind(node) -%}
            {%- do tables.extend(modules.re.findall('\\btable *= *["\']([^"\']+)', hooks) or [node.alias]) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(tables | unique | sort) }}
{% endmacro %}
