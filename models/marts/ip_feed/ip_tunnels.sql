with

members as (
    {{ set_members(
        newest_ip_snapshot(),
        'tunnels',
        member='tunnel',
        member_type=ip_feed_fields().tunnels.type[0]
    ) }}
)

select
    tunnels_id,
    position,
    tunnel.type,
    tunnel.operator,
    tunnel.anonymous,
    {{ json_of('tunnel.entries') }} as entries,
    {{ json_of('tunnel.exits') }} as exits
from members
