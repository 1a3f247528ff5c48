{% macro parsed_ip_lines(lines) -%}
{%- set fields = ip_feed_fields() -%}
{%- set ignored = ignored_ip_fields() -%}
with

parsed as (
    {{ parse_json_lines(lines, ip_feed_line_fields()) }}
),

keyed as (
    select
        {%- for column, field in fields.items() if field.type is not string %}
        {{ set_id(column) }} as {{ column }}_id,
        {%- endfor %}
        {{ canonical_address('coalesce(address, network)') }} as ip,
        *
    from parsed
)

select
    snapshot_date,
    part,
    line_hash,
    '{{ ip_parse_recipe() }}' as recipe,
    ip,
    {{ ip_record_hash() }} as content_hash,
    {{ ip_record_hash(ignoring=ignored) if ignored else 'null::bigint' }} as partial_hash,
    {%- for column, field in fields.items() %}
    {{ column }},{% if field.type is not string %} {{ column }}_id,{% endif %}
    {%- endfor %}
    shape,
    case
        when line_fault is not null then line_fault
        when coalesce(address, network) is null then 'has no ip or network'
        when ip is null then 'has an invalid address'
    end as fault
from keyed
{%- endmacro %}
