{% materialization published, default %}
    {%- set domain = model.name.removeprefix('published_') -%}
    {%- set marts = graph.nodes.values() | selectattr('schema', 'eq', generate_schema_name('marts', none)) | map(attribute='unique_id') | list -%}
    {%- set marts = model.depends_on.nodes | select('in', marts) | list -%}
    {%- set reason = reason_to_hold() -%}
    {%- if reason -%}
        {%- do log(domain ~ " was not published: " ~ reason ~ ".", info=true) -%}
    {%- endif -%}
    {%- set outcome = 'held back' if reason else publish(domain, marts, parts=sql) -%}
    {%- do store_raw_result('main', message=outcome, code='PUBLISH', rows_affected=none) -%}
    {{ return({'relations': []}) }}
{% endmaterialization %}
