{% macro alert(sql, kind) %}
    {%- if execute and not flags.EMPTY %}{% do tideline.announce(sql, kind) %}{% endif -%}
    {{ return('') }}
{% endmacro %}
