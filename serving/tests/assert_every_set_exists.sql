-- No parent points to a missing set. This holds during a delivery too.

{% set lists = ['proxies', 'behaviors', 'client_types', 'services', 'risks', 'ai_types', 'tunnels'] %}

select records.ip
from {{ source('serving', 'ip_records') }} as records
where
    {% for name in lists %}
        {{ 'or' if not loop.first }} (
            records.{{ name }}_id is not null
            and not exists (
                select 1 from {{ source('serving', 'ip_' ~ name) }} as members
                where members.{{ name }}_id = records.{{ name }}_id
            )
        )
    {% endfor %}
