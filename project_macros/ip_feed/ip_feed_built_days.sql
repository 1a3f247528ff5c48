{% macro ip_feed_built_days(schema, model_name) %}
    {#- By name and not by ref, since these models are downstream of the one that asks. -#}
    {%- set built = built_partitions(this.incorporate(path={
        'schema': generate_schema_name(schema, model) | trim, 'identifier': model_name
    })) -%}
    {%- if execute and load_relation(built) and load_relation(built.incorporate(path={'identifier': model_name})) -%}
        select snapshot_date, version from {{ built }}
    {%- else -%}
        select null::date as snapshot_date, null::string as version where false
    {%- endif -%}
{% endmacro %}
