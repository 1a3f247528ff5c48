"""What a dump means, worked out in plain Python with nothing from the project's own code."""

import ipaddress
import json

COLUMNS = {
    "organization": "organization",
    "infrastructure": "infrastructure",
    "as_number": "as.number",
    "as_organization": "as.organization",
    "ai_operator": "ai.operator",
    **{f"client_{key}": f"client.{key}" for key in ("count", "countries", "spread")},
    **{f"location_{key}": f"location.{key}" for key in ("city", "state", "country")},
    **{
        f"concentration_{key}": f"client.concentration.{key}"
        for key in ("geohash", "city", "state", "country", "skew", "density")
    },
}
LISTS = {
    "proxies": ("proxy", "client.proxies"),
    "behaviors": ("behavior", "client.behaviors"),
    "client_types": ("client_type", "client.types"),
    "services": ("service", "services"),
    "risks": ("risk", "risks"),
    "ai_types": ("ai_type", "ai.types"),
}


def canonical(text):
    address, slash, prefix = text.partition("/")
    first = ipaddress.ip_network(text, strict=False).network_address
    mapped = first.ipv4_mapped if ":" in address else None
    return (f"::ffff:{mapped}" if mapped else str(first)) + slash + prefix


def _at(record, path):
    for key in path.split("."):
        record = (record or {}).get(key)
    return record


def _tunnel(kind, operator, anonymous, entries, exits):
    anonymous = None if anonymous is None else bool(anonymous)
    return kind, operator, anonymous, frozenset(entries or ()), frozenset(exits or ())


def meaning(records):
    """Address to {field: value}, with each list as a set."""
    dump = {}
    for record in records:
        fields = {path: _at(record, path) for path in COLUMNS.values()}
        fields |= {path: frozenset(_at(record, path) or ()) for _, path in LISTS.values()}
        fields["tunnels"] = frozenset(
            _tunnel(*map(tunnel.get, ("type", "operator", "anonymous", "entries", "exits")))
            for tunnel in record.get("tunnels") or ()
        )
        dump[canonical(record.get("ip") or record["network"])] = fields
    return dump


def changes(old, new, ignored=()):
    """Address to (change, changed fields)."""
    found = dict.fromkeys(new.keys() - old.keys(), ("inserted", None))
    found |= dict.fromkeys(old.keys() - new.keys(), ("removed", None))
    for ip in old.keys() & new.keys():
        fields = sorted(f for f in new[ip] if old[ip][f] != new[ip][f] and f not in ignored)
        if fields:
            found[ip] = ("updated", ",".join(fields))
    return found


def stored(query, schema=""):
    """The same shape as `meaning`, from ip_records and its child tables in any database."""
    dump = {
        ip: dict(zip(COLUMNS.values(), values, strict=True))
        for ip, *values in query(f"select ip, {', '.join(COLUMNS)} from {schema}ip_records")
    }
    tables = {**LISTS, "tunnels": ("type, operator, anonymous, entries, exits", "tunnels")}
    for name, (columns, path) in tables.items():
        members = {ip: [] for ip in dump}
        for ip, *values in query(
            f"select ip, {columns} from {schema}ip_records join {schema}ip_{name} using ({name}_id)"
        ):
            is_tunnel = name == "tunnels"
            member = _tunnel(*values[:3], *map(json.loads, values[3:])) if is_tunnel else values[0]
            members[ip].append(member)
        for ip, found in members.items():
            assert len(found) == len(set(found)), f"{ip} repeats a member of {name}"
            dump[ip][path] = frozenset(found)
    return dump
