-- The newest snapshot has every record that was staged, and each set id has exactly one set.

with

counted as (
    select count(record_hash) as record_count from {{ ref('ip_records') }}
),

newest as (
    select max_by(record_count, snapshot_date) as record_count from {{ ref('ip_snapshots') }}
)

select 'ip_records has ' || counted.record_count || ' whole records' as problem
from counted
cross join newest
where counted.record_count != coalesce(newest.record_count, 0)

{% for column, field in ip_feed_fields().items() if field.type is not string %}
    union all

    select 'set ' || used.set_id || ' of {{ column }} is missing or ambiguous' as problem
    from (select distinct {{ column }}_id as set_id from {{ ref('ip_records') }}) as used
    left join {{ ref('ip_' ~ column) }} as listed
        on used.set_id = listed.{{ column }}_id and listed.position = 1
    where used.set_id is not null
    group by used.set_id
    having count(listed.position) != 1
{% endfor %}
