{% macro fetch_files(files) %}
    {%- set paths = files | map(attribute='path') | select | list -%}
    {%- if execute and paths -%}
        {%- do adapter.store_relation('files', this, [], '', '', {
            'macro': 'fetch_files', 'model_id': model.unique_id, 'paths': paths,
        }) -%}
    {%- endif -%}
    {{ return(files) }}
{% endmacro %}
