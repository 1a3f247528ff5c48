-- depends_on: {{ ref('stg_ip_feed__records') }}

{% set days = stale_partitions('snapshot_date', versions='int_ip_feed__snapshots') %}

select
    null::date as snapshot_date,
    null::string as ip,
    null::string as change,
    null::string as changed_fields
where false
{% for day in days if day.can_compare %}
    union all
    select
        '{{ day.snapshot_date }}'::date as snapshot_date,
        *
    from (
        {{ diff_records(
            old=ip_snapshot(day.previous_date),
            new=ip_snapshot(day.snapshot_date),
            key='ip',
            hash='content_hash',
            fields=compared_ip_columns()
        ) }}
    )
{% endfor %}
