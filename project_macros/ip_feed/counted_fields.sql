{% macro counted_fields(changed_fields) -%}
    {%- set ignored = ignored_ip_fields() -%}
    {%- if ignored -%}
        {{ join_list(only_if(split_text(changed_fields, ','), 'one', 'not ' ~ is_one_of('one', ignored)), ',') }}
    {%- else -%}
        {{ changed_fields }}
    {%- endif -%}
{%- endmacro %}
