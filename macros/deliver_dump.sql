{% macro deliver_dump() %}
    {%- if not execute %}{{ return('') }}{% endif -%}
    {{ tideline.deliver(**dict(tideline.dump_books('delivery', this, given=kwargs | list), **kwargs)) }}
{% endmacro %}
