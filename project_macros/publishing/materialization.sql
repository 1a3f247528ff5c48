{% materialization published, default %}
    {%- set domain = model.name.removeprefix('published_') -%}
    {%- set marts = [] -%}
    {%- for id in model.depends_on.nodes if graph.nodes.get(id, {}).get('schema') == generate_schema_name('marts', none) -%}
        {%- do marts.append(id) -%}
    {%- endfor -%}
    {%- set reason = reason_to_hold() -%}
    {%- if reason -%}
        {%- do log(domain ~ " was not published: " ~ reason ~ ".", info=true) -%}
    {%- endif -%}
    {%- set outcome = 'held back' if reason else publish(domain, marts, parts=sql) -%}
    {%- do store_raw_result('main', message=outcome, code='PUBLISH', rows_affected=none) -%}
    {{ return({'relations': []}) }}
{% endmaterialization %}
