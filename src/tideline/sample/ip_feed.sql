-- One day of a synthetic IP reputation feed. Every value is a function of the seed, the record's
-- number and the day on which it last changed, so any day can be made without the one before.

create macro draw(id, salt, size) as (
    hash(hash(id, getvariable('seed'), salt) >> 7) % size::ubigint
)::bigint;

create macro happens(id, salt, chance) as draw(id, salt, 10000) < chance * 10000;

-- Low numbers are common and high ones rare, like networks and cities in the real feed.
create macro skewed(id, salt, size) as floor(size * (draw(id, salt, 100000) / 100000) ^ 3)::bigint;

create macro last_day(id, salt, chance) as coalesce(
    list_max([d for d in range(1, getvariable('day') + 1) if happens(id, salt + 100 * d, chance)]), 0
);

-- A list is a run of members from a ring of names. `turn` rotates it: same meaning, other text.
create macro members(names, first, step, size, turn) as '["' || array_to_string(
    [names[1 + (first + step * ((i + turn) % size)) % len(names)] for i in range(size)], '","'
) || '"]';

create view feed as
with

numbered as (
    select
        range as id,
        last_day(id, 1, getvariable('change_chance')) as changed_on,
        last_day(id, 2, getvariable('reorder_chance')) as turn,
        last_day(id, 1, getvariable('change_chance') * 0.4) as proxies_changed_on,
        last_day(id, 1, getvariable('change_chance') * 0.02) as moved_on,
        id = getvariable('example_id') as is_example,
        id % 25 = 0 and not is_example as is_ipv6,
        -- An odd multiplier scatters the numbers without ever repeating one.
        (id * 158003933) % 268435456 as scattered
    from range(getvariable('first_id'), getvariable('end_id'))
),

drawn as (
    select
        *,
        skewed(id, 3, 20000) as network,
        skewed(id, 4 + 100 * moved_on, 30000) as city,
        skewed(id, 5 + 100 * proxies_changed_on, 4000) as proxy_list,
        draw(id, 6, 100) as kind,
        ['US', 'BR', 'IN', 'DE', 'GB', 'VN', 'ID', 'FR', 'MX', 'NL', 'JP', 'ZA'][
            1 + skewed(city, 7, 12)
        ] as country,
        concat(
            '"city":"City ', city, '","country":"', country, '","state":"Région ', city // 40, '"'
        ) as place
    from numbered
)

select
    is_ipv6,
    concat(
        '{"as":{"number":', 4200000000 + network, ',"organization":"Example Net ', network, '"}',
        ',"client":{',
        if(kind % 7 = 0, '"behaviors":' || members(
            ['FILE_SHARING', 'TOR_PROXY_USER', 'SCANNER'], kind, 1, 1 + kind % 2, turn
        ) || ',', ''),
        if(kind < 45, concat(
            '"concentration":{', place, ',"density":', (1 + draw(id, 8, 10000)) / 10000,
            ',"geohash":"u', lower(hex(city * 31)), '","skew":', draw(id, 9, 9000) + changed_on,
            '},"countries":', 1 + skewed(id, 10, 4), ',"spread":', draw(id, 11, 5000000), ','
        ), ''),
        '"count":', 1 + skewed(id, 12, 60) + if(kind < 30, 0, changed_on),
        ',"proxies":', members(
            getvariable('proxy_names'), proxy_list, 1 + proxy_list // 61 % 60,
            1 + draw(proxy_list, 13, getvariable('longest_list')), turn
        ),
        if(kind % 2 = 0, ',"types":' || members(
            ['MOBILE', 'DESKTOP', 'IOT'], kind, 1, 1 + kind // 2 % 2, turn
        ), ''),
        '}',
        if(kind % 5 = 0, concat(
            ',"infrastructure":"', ['MOBILE', 'DATACENTER', 'SATELLITE'][1 + skewed(network, 14, 3)], '"'
        ), ''),
        case
            when is_example then ',"ip":"192.0.2.1"'
            when is_ipv6 then printf(
                ',"network":"2001:db8:%x:%x::/64"', 1 + (scattered >> 14), 1 + scattered % 16384
            )
            else concat(
                ',"ip":"', 240 + (scattered >> 24), '.', scattered >> 16 & 255, '.',
                scattered >> 8 & 255, '.', scattered & 255, '"'
            )
        end,
        ',"location":{', place, '},"organization":"Example Telecom ', network, '"',
        ',"risks":', members(
            ['CALLBACK_PROXY', 'GEO_MISMATCH', 'TUNNEL', 'WEB_SCRAPING', 'LOGIN_BRUTEFORCE'],
            skewed(id, 15, 5), 1, 1 + skewed(id, 16, 3), turn
        ),
        if(kind >= 94, concat(
            ',"services":', members(['OPENVPN', 'IPSEC', 'WIREGUARD'], kind, 1, 1 + kind % 3, turn),
            ',"tunnels":[{"anonymous":', kind > 95,
            if(kind > 97, concat(',"entries":["198.51.100.', network % 250, '"]'), ''),
            ',"operator":"EXAMPLE_', network % 40, '_VPN","type":"VPN"}]'
        ), ''),
        if(id % 500 = 1, ',"ai":{"operator":"EXAMPLE_AI","types":["CRAWLER"]}', ''),
        '}'
    ) as line
from drawn;
