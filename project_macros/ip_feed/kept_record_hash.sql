{% macro kept_record_hash() -%}
    {%- set ignored = ignored_ip_fields() -%}
    {%- if ignored -%}
        case
            when recipe = '{{ ip_parse_recipe() }}' then partial_hash
            else {{ ip_record_hash(ignoring=ignored) }}
        end
    {%- else -%}
        content_hash
    {%- endif -%}
{%- endmacro %}
