-- After a finished delivery, each table has the rows that the delivery counted.

{% set lists = ['proxies', 'behaviors', 'client_types', 'services', 'risks', 'ai_types', 'tunnels'] %}

select counted.table_name
from (
    {% for name in ['records'] + lists %}
        {{ 'union all' if not loop.first }}
        select 'ip_{{ name }}' as table_name, count(*) as row_count
        from {{ source('serving', 'ip_' ~ name) }}
    {% endfor %}
) as counted
left join {{ source('serving', 'tideline_deliveries') }} as deliveries
    on counted.table_name = deliveries.table_name
where
    deliveries.table_name is null
    or (deliveries.is_finished and deliveries.row_count != counted.row_count)
