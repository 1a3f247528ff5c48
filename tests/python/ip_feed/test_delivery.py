"""The feed from files to the serving database, over days that only a little tells apart."""

import sqlite3
from contextlib import closing

import duckdb

from ip_feed import feed, naive

SKEW = {"ignored_fields": ["client.concentration.skew"]}


def record(octet, skew=1, proxies=("A", "B")):
    client = {"concentration": {"skew": skew}, "proxies": list(proxies)}
    return {"ip": f"192.0.2.{octet}", "client": client}


def test_a_shrunk_list_leaves_no_old_members_in_sqlite(project):
    def query(sql):
        with closing(sqlite3.connect(project.state / "serving.sqlite")) as serving:
            return serving.execute(sql).fetchall()

    for day, proxies in (("20230625", ["A", "a", "a "]), ("20230626", ["a", "a "])):
        project.write(f"ip_feed/{day}.json", dump := [record(1, proxies=proxies)])
        project.dbt("build", *feed.EVERYTHING)
        assert naive.stored(query) == naive.meaning(dump)
    assert query("select proxy from ip_proxies order by position") == [("a",), ("a ",)]


def test_ignored_fields_cause_no_writes_and_catch_up_when_they_count_again(project, mariadb):
    def build(day, dump, vars):
        project.write(f"ip_feed/{day}.json", dump)
        project.dbt("build", *feed.EVERYTHING, vars=vars, env={"TIDELINE_SERVING_URL": mariadb.url})
        return dict(mariadb.query("select ip, concentration_skew from ip_records"))

    build("20230625", [record(1), record(2), record(3)], vars=None)
    build("20230625", [record(1), record(2), record(3)], vars=SKEW)
    dump = [record(1, skew=2), record(2, skew=2, proxies="A"), record(3, skew=None)]
    assert build("20230626", dump, vars=SKEW) == {"192.0.2.1": 1, "192.0.2.2": 2, "192.0.2.3": 1}
    assert feed.changes(project, "2023-06-26") == {"192.0.2.2": ("updated", "client.proxies")}
    assert feed.snapshots(project)["2023-06-26"] == (3, 0, 1, 0, 2)

    assert build("20230627", dump, vars=None) == {"192.0.2.1": 2, "192.0.2.2": 2, "192.0.2.3": None}
    assert feed.changes(project, "2023-06-27") == {}
    assert feed.snapshots(project)["2023-06-26"] == (3, 0, 3, 0, 0)


def test_a_day_with_a_renamed_field_or_cut_short_is_refused_and_edits_are_mended(project, mariadb):
    def build(dump, **options):
        project.write("ip_feed/20230626.json", dump)
        return project.dbt("build", "--quiet", *feed.EVERYTHING, **options).log

    project.env["TIDELINE_SERVING_URL"] = mariadb.url
    whole = feed.addresses(*range(100), risks=["TUNNEL"], organization="A")
    project.write("ip_feed/20230625.json", whole)
    renamed = feed.addresses(*range(100), threats=["TUNNEL"], organization="A")
    project.dbt("build", *feed.EVERYTHING)
    assert "risks_id from 100 to 0" in build(renamed, ok=False)
    assert "has 76 records, where the last accepted" in build(whole[:76], ok=False)
    assert feed.records(project) == naive.meaning(whole)
    with duckdb.connect(project.state / "published/marts.duckdb", read_only=True) as published:
        assert naive.stored(lambda sql: published.execute(sql).fetchall()) == naive.meaning(whole)
    assert naive.stored(mariadb.query) == naive.meaning(whole)

    mariadb.query("update ip_records set organization = 'edited' where ip = '192.0.2.7'")
    build(whole)
    assert naive.stored(mariadb.query) == naive.meaning(whole)
