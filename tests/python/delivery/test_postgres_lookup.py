"""`ip_key` in PostgreSQL, on synthetic addresses in a table like the feed's."""

import ipaddress
import itertools
import os
import subprocess
import sys

import pytest
from support.project import ROOT

# Zero groups in every pattern that the shortening rules tell apart.
IPV6 = [ipaddress.IPv6Address(":".join(g)) for g in itertools.product(["0", "a0"], repeat=8)]
LISTED = [
    *map(str, IPV6),
    *("192.0.2.1", "198.51.100.0/24", "::ffff:203.0.113.9"),
    *("2001:db8:0:100::/56", "2001:db8:0:1ff::/64", "2001:db8:8000::/33"),
]
EXPECTED = {ip.exploded.upper(): str(ip) for ip in IPV6} | {
    " 192.0.2.1": "192.0.2.1",
    "::FFFF:c000:201": "192.0.2.1",
    "::FFFF:cb00:7109": "::ffff:203.0.113.9",
    "198.51.100.77": "198.51.100.0/24",
    "::ffff:198.51.100.77": "198.51.100.0/24",
    "2001:DB8:0:1ff:1:2:3:4": "2001:db8:0:1ff::/64",
    "2001:db8:0:1fe::1": "2001:db8:0:100::/56",
    "2001:db8:ffff::": "2001:db8:8000::/33",
    **dict.fromkeys(["2001:db8:7fff::", "192.0.2.2", "192.0.2.1/8", "not an address", ""]),
}


@pytest.fixture
def reader(pg):
    """A connection whose search path lacks the feed's schema."""
    pg.query("create schema feed")
    pg.url += "?schema=feed"
    others = "select concat('10.0.', i // 256, '.', i % 256) from range(5000) as r(i)"
    pg.deliver(f"select unnest({LISTED}) as ip union all {others}", table="ip_records", key=["ip"])
    environment = os.environ | {"TIDELINE_SERVING_URL": pg.url}
    subprocess.run([sys.executable, ROOT / "serving/run.py"], env=environment, check=True)
    pg.query("analyze")
    with pg.database.connect() as connection:
        yield connection


def test_any_spelling_finds_its_address_or_smallest_network_by_the_primary_key(reader):
    lookup = "select ip from feed.ip_records where ip = feed.ip_key(%s)"
    with reader.transaction():
        for written, key in EXPECTED.items():
            assert reader.execute(lookup, [written]).fetchall() == [(key,)] * bool(key), written
        # The plan below does not show the function's own lookups, but these counts do.
        scans = (
            "select seq_scan, idx_scan from pg_stat_xact_user_tables where relname = 'ip_records'"
        )
        whole, by_index = reader.execute(scans).fetchone()
    assert whole == 0
    assert by_index > len(EXPECTED)
    [[[explained]]] = reader.execute(f"explain (format json) {lookup}", ["2001:db8:ffff::"])
    assert explained["Plan"]["Index Name"] == "ip_records_pkey"
    assert "ip_key" in explained["Plan"]["Index Cond"]
