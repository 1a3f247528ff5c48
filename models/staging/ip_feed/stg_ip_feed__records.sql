{{ config(
    post_hook="{{ check_ip_records() }}",
    on_schema_change='append_new_columns',
    meta={'stream_new_rows': true}
) }}

{% set days = stale_partitions('snapshot_date', versions='stg_ip_feed__days') %}
{% set fields = ip_feed_fields() %}
{% set ignored = ignored_ip_fields() %}

with

lines as (
    select
        null::date as snapshot_date,
        null::integer as part,
        null::text as line
    where false
    {% for day in days if day.files %}
        {% for file in day.files %}
            union all
            select
                '{{ day.snapshot_date }}'::date as snapshot_date,
                {{ loop.index }} as part,
                line
            from {{ read_lines(file.read_path) }}
        {% endfor %}
    {% endfor %}
),

parsed as (
    {{ parse_json_lines('lines', ip_feed_line_fields()) }}
),

keyed as (
    select
        {% for column, field in fields.items() if field.type is not string %}
            {{ set_id(column) }} as {{ column }}_id,
        {% endfor %}
        {{ canonical_address('coalesce(address, network)') }} as ip,
        *
    from parsed
)

select
    snapshot_date,
    ip,
    {{ ip_record_hash() }} as content_hash,
    {{ ip_record_hash(ignoring=ignored) if ignored else 'null::bigint' }} as partial_hash,
    '{{ ignored | join(",") }}' as partial_hash_ignores,
    {% for column, field in fields.items() %}
        {{ column }},
        {% if field.type is not string %}{{ column }}_id,{% endif %}
    {% endfor %}
    part,
    shape,
    case
        when line_fault is not null then left(md5(line), 16) || line_fault
        when coalesce(address, network) is null then left(md5(line), 16) || 'has no ip or network'
        when ip is null then left(md5(line), 16) || 'has an invalid address'
    end as fault
from keyed
