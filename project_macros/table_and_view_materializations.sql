{# dbt's own swap a relation in through a backup, and load every macro anew for each of three steps.
   That takes longer than a small model does, so a plain model is swapped in one. #}

{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {{ return(swap_in('table') if is_plain_model('table') else dbt.materialization_table_duckdb()) }}
{% endmaterialization %}


{% materialization view, adapter='duckdb' %}
    {{ return(swap_in('view') if is_plain_model('view') else dbt.materialization_view_duckdb()) }}
{% endmaterialization %}


{% macro swap_in(type) %}
    {%- set draft = make_intermediate_relation(this) -%}
    {%- call statement('main') -%}
        drop {{ type }} if exists {{ draft }};
        {{ create_table_as(false, draft, sql) if type == 'table' else create_view_as(draft, sql) }}
    {%- endcall -%}
    {%- call statement('swap') -%}
        drop {{ type }} if exists {{ this }};
        alter {{ type }} {{ draft }} rename to {{ adapter.quote(this.identifier) }}
    {%- endcall -%}
    {%- do adapter.commit() -%}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}


{% macro is_plain_model(type) %}
    {%- set existing = load_cached_relation(this) -%}
    {{ return(
        model.language == 'sql'
        and (not existing or existing.type == type)
        and not (pre_hooks or post_hooks or config.get('indexes') or config.get('persist_docs') or config.get('grants'))
        and not (enforced_constraint_types() or existing_constraint_types(existing))
        and not adapter.is_ducklake(this) and adapter.catalog_supports_rename(this)
    ) }}
{% endmacro %}
