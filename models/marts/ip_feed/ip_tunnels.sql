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
    to_json(tunnel.entries)::text as entries,
    to_json(tunnel.exits)::text as exits
from members
