{% macro ip_record_hash(ignoring=[]) %}
    {%- set values = [] -%}
    {%- for path, column in compared_ip_columns().items() -%}
        {#- Not null, or a row whose ignored field lags could match a hash that counts the field. -#}
        {%- do values.append('true' if path in ignoring else column) -%}
    {%- endfor -%}
    {{- record_hash(values) -}}
{% endmacro %}
