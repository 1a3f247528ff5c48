{% macro deliver_ip_records() %}
    {%- set sets = [] -%}
    {%- for column, field in ip_feed_fields().items() if field.type is not string -%}
        {%- do sets.append({'relation': ref('ip_' ~ column), 'key': [column ~ '_id', 'position']}) -%}
    {%- endfor -%}

    {{ tideline.deliver(
        table='ip_records',
        key='ip',
        compare='record_hash',
        sets=sets,
        as_of="select max(snapshot_date) from " ~ ref('ip_snapshots'),
        groups="if(contains(ip, ':'), 'IPv6', 'IPv4')"
    ) }}
{% endmacro %}
