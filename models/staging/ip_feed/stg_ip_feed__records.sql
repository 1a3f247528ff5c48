-- noqa: disable=PRS
{{ newest_dump(
    ref('stg_ip_feed__files'),
    key='ip',
    columns=dict(
        ip={
            'path': ['ip', 'network'],
            'type': 'text',
            'rule': canonical_address('{value}'),
            'called': 'address',
        },
        **ip_feed_fields()
    ),
    hashed_in_order=first_ip_feed_columns(),
    groups="if(contains(ip, ':'), 'IPv6', 'IPv4')",
    partial_files=ip_feed_partial_files(),
    ignore=var('ignored_fields'),
    leave_out=var('ip_leave_out', []),
    keep_snapshots=var('keep_snapshots'),
    keep_changes=var('keep_changes', none),
    max_shrink=var('ip_max_shrink', none),
    max_loss=var('ip_max_loss', {})
) }}
