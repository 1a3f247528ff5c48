{% macro deliver_ip_records() %}
    {%- set sets = [] -%}
    {%- for column, field in ip_feed_fields().items() if field.type is not string -%}
        {%- do sets.append({'relation': ref('ip_' ~ column), 'key': [column ~ '_id', 'position']}) -%}
    {%- endfor -%}

    {%- set columns = compared_ip_columns() -%}
    {%- set ignored = [] -%}
    {%- for path in ignored_ip_fields() %}{% do ignored.append(columns[path]) %}{% endfor -%}

    {{ tideline.deliver(
        table='ip_records',
        key='ip',
        compare='record_hash',
        ignore=ignored,
        max_shrink=var('ip_max_shrink', none),
        max_loss=var('ip_max_loss', {}),
        sets=sets,
        as_of="select max(snapshot_date) from " ~ ref('ip_snapshots'),
        groups="if(contains(ip, ':'), 'IPv6', 'IPv4')"
    ) }}
{% endmacro %}
