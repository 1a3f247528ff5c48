"""The copy of the marts that analysts read, through real builds."""

import os
import signal
import sqlite3
import time
from contextlib import closing

import duckdb
import pytest

from tideline.sample.ip_feed import Feed

FEED = ("build", "--selector", "ip_feed")
DAYS = "select count(*) from ip_snapshots"


def reader(project):
    """Connects as Superset does, and so can read nothing outside this project's published copy."""
    config = {"enable_external_access": False, "lock_configuration": True}
    return duckdb.connect(project.state / "published/marts.duckdb", read_only=True, config=config)


def published(project, sql):
    with reader(project) as marts:
        return marts.execute(sql).fetchall()


def add_day(project):
    Feed(1500).write_day(project.data / "ip_feed", 4)


def files(project):
    folder = project.state / "published/files"
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/*")}


def assert_published_as_built(project, pattern="%"):
    marts = project.query(
        "select table_name from information_schema.tables"
        " where table_schema = 'marts' and table_name like ?",
        [pattern],
    )
    assert marts
    for (mart,) in marts:
        for sql in (f"describe marts.{mart}", f"select t::text from marts.{mart} t order by 1"):
            assert [row[:2] for row in published(project, sql)] == [
                row[:2] for row in project.query(sql)
            ], mart


def test_every_mart_is_published_with_its_rows_types_and_descriptions(built):
    assert_published_as_built(built)
    undescribed = "select table_name, column_name from duckdb_columns() where not internal"
    assert published(built, f"{undescribed} and coalesce(comment, '') = ''") == []


def test_a_reader_can_open_no_other_file(built):
    with pytest.raises(duckdb.PermissionException):
        published(built, f"from read_blob('{built.state}/serving.sqlite')")


def test_a_moved_copy_heals_and_then_only_a_new_day_is_written(moved):
    before = files(moved)
    moved.dbt("build")
    assert_published_as_built(moved)
    assert {path.parent.name for path, _ in files(moved).items() - before.items()} <= {"delivery"}

    before = files(moved)
    add_day(moved)
    with reader(moved) as earlier:
        records = earlier.execute("from ip_records order by ip").fetchall()
        moved.dbt(*FEED)
        assert published(moved, DAYS) == [(5,)]
        assert earlier.execute(DAYS).fetchall() == [(4,)]
        assert earlier.execute("from ip_records order by ip").fetchall() == records
    written = [path.name.split("-")[0] for path, _ in files(moved).items() - before.items()]
    large = ("stg_ip_feed__records__records", "ip_changes", "ip_history", "ip_records")
    assert [written.count(name) for name in large] == [1, 1, 0, 0]


def test_a_corrected_day_and_ignored_fields_reach_the_published_copy(moved):
    Feed(1400, seed=1).write_day(moved.data / "ip_feed", 2)
    moved.dbt(*FEED, vars={"ignored_fields": ["client.count"]})
    assert_published_as_built(moved, "ip_%")


def test_marts_whose_tests_failed_or_never_ran_are_not_published(moved):
    (moved.state / "published/marts.duckdb").unlink()
    assert "ip_feed was not published" in moved.dbt("build", "-s", "published_ip_feed").log
    records = "staging.stg_ip_feed__records__records"
    moved.execute(f"insert into {records} from {records} order by record_id desc limit 1")

    moved.dbt("build", "-s", "ip_records", "+published_spinners", "published_ip_feed", ok=False)

    views = {name for (name,) in published(moved, "show tables")}
    assert "ip_records" not in views
    assert "tab_spinner_severity" in views


def test_a_failed_delivery_is_published_and_does_not_hold_the_marts_back(moved):
    add_day(moved)
    (moved.state / "serving.sqlite").write_text("not a database, " * 100)
    moved.dbt(*FEED, ok=False)
    assert published(moved, DAYS) == [(5,)]
    assert published(moved, "select max_by(outcome, started_at) from deliveries") == [("failed",)]


def test_a_failed_publish_does_not_stop_the_delivery(moved):
    add_day(moved)
    (moved.state / "published/files/ip_feed/unfinished").mkdir()
    assert "ip_feed could not be published" in moved.dbt(*FEED, ok=False).log
    with closing(sqlite3.connect(moved.state / "serving.sqlite")) as serving:
        served = serving.execute("select ip from ip_records order by ip").fetchall()
    assert served == moved.query("select ip from marts.ip_records order by ip")


def test_new_data_shows_while_a_spread_delivery_runs(moved):
    add_day(moved)
    run = moved.start(*FEED, env={"TIDELINE_SPREAD": "6h"})
    try:
        while "published, " not in run.log or "serve_ip_records" not in run.log:
            assert run.process.is_alive(), run.log
            time.sleep(0.1)
        assert published(moved, DAYS) == [(5,)]
        assert run.process.is_alive()
    finally:
        os.kill(run.process.pid, signal.SIGINT)
        run.wait()
