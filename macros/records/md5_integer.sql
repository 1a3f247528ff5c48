{% macro md5_integer(text) -%}
    (md5_number_upper({{ text }}) >> 1)::bigint
{%- endmacro %}
