{% macro row_fingerprint(alias) -%}
    {{ quick_hash([spelled(alias, spark='to_json(struct(' ~ alias ~ '.*))')]) }}
{%- endmacro %}
