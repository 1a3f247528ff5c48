{% macro code_version(node_id, nodes=none) %}
    {%- set texts, macro_ids = [], [] -%}
    {%- for node in nodes or tideline.code_behind(node_id) -%}
        {%- do texts.append(node.raw_code or node.checksum.checksum) -%}
        {%- do macro_ids.extend(node.depends_on.macros) -%}
        {#- dbt does not note a call that stands under `if execute`. -#}
        {%- for package, name in modules.re.findall('(?:(\\w+)\\.)?(\\w+)\\(', node.raw_code) | unique(true) -%}
            {%- do macro_ids.append('macro.' ~ (package or node.package_name) ~ '.' ~ name) -%}
        {%- endfor -%}
    {%- endfor -%}

    {%- set macros = {} -%}
    {%- for id in macro_ids if id not in macros -%}
        {%- set _, package, name = id.split('.') -%}
        {%- set found = context[package][name].macro if package != 'dbt' and context[package] is mapping and name in context[package] -%}
        {%- do macros.update({id: found.macro_sql if found else ''}) -%}
        {%- do macro_ids.extend(found.depends_on.macros if found else []) -%}
    {%- endfor -%}
    {%- set code = (texts + macros.values() | select | sort(case_sensitive=true)) | join('\n') -%}

    {%- set values = [] -%}
    {%- for function, name in modules.re.findall('\\b(var|env_var)\\(\\s*["\'](\\w+)', code) -%}
        {%- do values.append(var(name, none) if function == 'var' else env_var(name, '')) -%}
    {%- endfor -%}
    {{ return(local_md5(code ~ values)) }}
{% endmacro %}


{% macro code_behind(node_id) %}
    {%- set follows_code = ('view', 'table', 'ephemeral', 'external', 'seed', 'incremental_partitions') -%}
    {%- set found, waiting = [], [node_id] -%}
    {%- for id in waiting -%}
        {%- set node = graph.nodes.get(id) -%}
        {%- if node and (id == node_id or node.config.materialized in follows_code) -%}
            {%- do found.append(node) -%}
            {%- do waiting.extend(node.depends_on.get('nodes', []) | unique(true) | reject('in', waiting) | list) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(found | sort(attribute='unique_id')) }}
{% endmacro %}
