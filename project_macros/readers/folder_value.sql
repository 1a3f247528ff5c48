{% macro folder_value(path, column) -%}
    nullif(regexp_extract({{ path }}, '(?i)(?:^|/){{ column }}=([^/]*)/', 1), '')
{%- endmacro %}
