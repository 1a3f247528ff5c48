-- A day's dump as flat rows with sorted lists: what the peers load, and what every result must equal.

create macro sorted(members) as nullif(to_json(list_sort(members))::text, '[]');

create macro flat(files) as table
select
    coalesce(ip, network) as ip,
    organization,
    "as".number as as_number,
    "as".organization as as_organization,
    infrastructure,
    client.count as client_count,
    client.countries as client_countries,
    client.spread as client_spread,
    ai.operator as ai_operator,
    client.concentration.geohash as concentration_geohash,
    client.concentration.city as concentration_city,
    client.concentration.state as concentration_state,
    client.concentration.country as concentration_country,
    client.concentration.skew as concentration_skew,
    client.concentration.density as concentration_density,
    location.city as location_city,
    location.state as location_state,
    location.country as location_country,
    sorted(client.proxies) as proxies,
    sorted(client.behaviors) as behaviors,
    sorted(client.types) as client_types,
    sorted(services) as services,
    sorted(risks) as risks,
    sorted(ai.types) as ai_types,
    sorted([
        {
            'type': t.type,
            'operator': t.operator,
            'anonymous': t.anonymous,
            'entries': coalesce(list_sort(t.entries), []),
            'exits': coalesce(list_sort(t.exits), [])
        }
        for t in tunnels
    ]) as tunnels
from read_ndjson(files, columns = {
    'ip': 'text',
    'network': 'text',
    'organization': 'text',
    'infrastructure': 'text',
    'as': 'struct(number bigint, organization text)',
    'location': 'struct(city text, state text, country text)',
    'client': 'struct(
        count bigint, countries bigint, spread bigint, types text[], behaviors text[], proxies text[],
        concentration struct(geohash text, city text, state text, country text, skew double, density double)
    )',
    'tunnels': 'struct(type text, operator text, anonymous boolean, entries text[], exits text[])[]',
    'services': 'text[]',
    'risks': 'text[]',
    'ai': 'struct(operator text, types text[])'
});
