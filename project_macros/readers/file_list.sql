{% macro file_list(files, attribute) -%}
    ['{{ files | map(attribute=attribute) | map('replace', "'", "''") | join("', '") }}']
{%- endmacro %}
