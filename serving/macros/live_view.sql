{# dbt's own view is renamed away before its successor arrives, which readers would notice. #}
{% materialization live_view, default %}
    {%- set view = this.incorporate(type='view') -%}
    {% call statement('main') -%}
        create or replace algorithm = merge sql security invoker view {{ view }} as
        {{ sql }}
    {%- endcall %}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}
