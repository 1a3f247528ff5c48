{# The model's SQL is the function's body, and its `signature` the parameters and result. #}
{% materialization stored_function, default %}
    {%- set can_replace = target.type == 'mariadb' -%}
    {% if not can_replace %}
        {% call statement('drop') %}drop function if exists {{ this }}{% endcall %}
    {% endif %}
    {% call statement('main') -%}
        create {{ 'or replace' if can_replace }} function {{ this }} {{ config.require('signature') }}
        deterministic sql security invoker
        {{ sql }}
    {%- endcall %}
    {{ return({'relations': []}) }}
{% endmaterialization %}
