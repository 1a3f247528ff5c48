{% macro counted_fields(changed_fields) -%}
    {%- set ignored = ignored_ip_fields() -%}
    {%- if ignored -%}
        array_to_string(
            [field for field in split({{ changed_fields }}, ',') if field not in {{ ignored }}], ','
        )
    {%- else -%}
        {{ changed_fields }}
    {%- endif -%}
{%- endmacro %}
