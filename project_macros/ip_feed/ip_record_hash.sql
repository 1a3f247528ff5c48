{% macro ip_record_hash(ignoring=[]) %}
    {%- set values = [] -%}
    {%- set fields = ip_feed_fields() -%}
    {%- for path, column in compared_ip_columns().items() -%}
        {#- Engines print a fraction differently, but agree on its bits. -#}
        {%- set value = double_bits(column) if fields.get(column, {}).type == 'number' else column -%}
        {#- Not null, or a row whose ignored field lags could match a hash that counts the field. -#}
        {%- do values.append('true' if path in ignoring else value) -%}
    {%- endfor -%}
    {{- record_hash(values) -}}
{% endmacro %}
