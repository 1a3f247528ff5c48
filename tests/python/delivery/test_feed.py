"""The feed's delivery through dbt, and the project that runs inside the serving database."""

import ipaddress
import json
import os
import random
import re
import subprocess
import sys
from urllib.parse import quote

import pytest
from support.mariadb import MYSQLD
from support.project import ROOT

PASSWORD = "s3cret {{ 1 }} @:/é"
BUILD = ("build", "--select", "source:dumps.ip_feed+", "deliveries")
FULL = {
    "ip": "192.0.2.1",
    "organization": "",
    "client": {
        "count": 3,
        "countries": 2,
        "proxies": ["B", 'é"🌊'],
        "concentration": {"city": "Oslo"},
    },
    "location": {"country": "NO"},
    "tunnels": [{"type": "VPN", "operator": "X"}, {"type": "TOR"}],
}
# Zero groups in every pattern that the shortening rules tell apart.
IPV6 = [
    ipaddress.IPv6Address(":".join(random.Random(n).choices(["0", "0", "a0"], k=7)) + f":{n % 3}")
    for n in range(40)
]
NETWORKS = ["2001:db8:0:100::/56", "2001:db8:0:1ff::/64", "2001:db8:8000::/33"]
RECORDS = [FULL, *({"ip": str(ip)} for ip in set(IPV6)), *({"network": n} for n in NETWORKS)]


@pytest.fixture(scope="module")
def served(new_project, mariadb_server):
    project, database = new_project(keeps_artifacts=True), mariadb_server.new_database()
    database.query("set global log_bin_trust_function_creators = 1")
    database.query("create user feed@'127.0.0.1' identified by %s", [PASSWORD])
    database.query(f"grant all on {database.name}.* to feed@'127.0.0.1'")
    project.env["TIDELINE_SERVING_URL"] = database.url.replace("root", f"feed:{quote(PASSWORD)}")
    project.write("ip_feed/20260101.json", RECORDS)
    project.dbt(*BUILD)
    subprocess.run(["make", "--silent", "serving/.venv/.ready"], cwd=ROOT, check=True)
    result = run_serving_project(project, "build")
    assert result.returncode == 0, result.stdout + result.stderr
    return project, database


def run_serving_project(project, command):
    folders = {f"DBT_{kind}_PATH": str(project.folder / "serving") for kind in ("TARGET", "LOG")}
    return subprocess.run(
        [sys.executable, ROOT / "serving/run.py", command],
        env=os.environ | project.env | folders,
        capture_output=True,
        text=True,
    )


def test_the_view_has_the_shape_that_ipoids_clients_read(served):
    _, database = served
    [row] = database.records("select * from ip_reputation where ip = '192.0.2.1'")
    scalars = ("org", "client_count", "countries", "conc_city", "conc_country", "location_country")
    assert [row[name] for name in scalars] == [None, 3, 2, "Oslo", None, "NO"]
    lists = ("proxies", "tunnels", "risks", "behaviors", "types")
    assert [json.loads(row[name]) for name in lists] == [["B", 'é"🌊'], ["X"], [], [], []]


def test_the_lookup_finds_any_spelling_and_the_smallest_network(served):
    _, database = served
    expected = {ip.exploded.upper(): str(ip) for ip in IPV6} | {
        " 192.0.2.1": "192.0.2.1",
        "::FFFF:c000:201": "192.0.2.1",
        "2001:DB8:0:1ff:1:2:3:4": "2001:db8:0:1ff::/64",
        "2001:db8:0:1fe::1": "2001:db8:0:100::/56",
        "2001:db8:ffff::": "2001:db8:8000::/33",
        "2001:db8:7fff::": None,
        "192.0.2.2": None,
        "not an address": None,
    }
    for written, key in expected.items():
        found = database.query("select ip from ip_reputation where ip = ip_key(%s)", [written])
        assert found == ([(key,)] if key else []), written


def test_the_lookup_reads_by_key_only(served):
    _, database = served
    lookup = "select * from ip_reputation where ip = ip_key('192.0.2.1')"
    plan = database.records(f"explain format = traditional {lookup}")
    by_key = {"const", "eq_ref"} if MYSQLD else {"const"}  # MySQL 9.6 says eq_ref.
    assert plan[0]["type"] in by_key
    assert {step["type"] for step in plan} <= {*by_key, "ref", None}
    with database.connect() as connection, connection.cursor() as cursor:
        cursor.execute("flush status")
        cursor.execute("select ip_key('2001:db8:7fff::')")
        cursor.execute("show session status like 'Handler_read_%next'")
        assert {count for _, count in cursor.fetchall()} == {"0"}


def test_a_function_is_replaced_only_when_it_has_changed(served):
    project, database = served
    database.query("alter function ip_key comment 'an older version'")
    log = run_serving_project(project, "run").stdout
    assert re.findall(r"\.(ip_\w+) \.+ \[\S*unchanged", log) == ["ip_text"]


def test_no_password_reaches_a_log_or_an_artifact(served):
    project, _ = served
    assert project.files_with("s3cret") == []


def test_integrity_tests_see_damage_and_the_next_build_mends_it(served):
    project, database = served
    database.query("delete from ip_proxies")
    assert "ERROR=2" in run_serving_project(project, "test").stdout
    project.dbt(*BUILD)
    assert database.query("select count(*) from ip_proxies") == [(2,)]
    assert project.query("""
        select inserted, outcome, duration_seconds > 0 from marts.deliveries
        where table_name = 'ip_records' order by started_at
    """) == [(len(RECORDS), "finished", True), (0, "finished", True)]


def test_a_day_without_ipv6_and_a_withdrawn_day_each_need_confirming(served):
    project, database = served
    project.write("ip_feed/20260102.json", [FULL])
    assert "has no IPv6 records" in project.dbt(*BUILD, ok=False).log
    project.dbt(*BUILD, env={"TIDELINE_ALLOW_REMOVAL": "ip_records"})
    assert database.query("select count(*) from ip_records") == [(1,)]

    project.dbt("run-operation", "withdraw", "--args", "{source: ip_feed, day: 2026-01-02}")
    assert "TIDELINE_ALLOW_OLDER=ip_records" in project.dbt(*BUILD, ok=False).log
    project.dbt(*BUILD, env={"TIDELINE_ALLOW_OLDER": "ip_records"})
    assert database.query("select count(*) from ip_records") == [(len(RECORDS),)]
