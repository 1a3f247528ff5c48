"""Through a Thrift server: catalogue tables as sources, bad input, and the operations."""

import itertools
import os
import shutil
import socket
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from pyhive import hive
from support.project import ROOT

from spark.engines import SPARK_ENV

NUMBERS = itertools.count(1)


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    folder = tmp_path_factory.mktemp("thrift")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(SPARK_ENV["SPARK_HOME"], "bin/spark-submit"), "--master", "local[2]"]
    command += ["--conf", "spark.ui.enabled=false", "--conf", "spark.log.level=ERROR"]
    command += ["--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"]
    command += ["spark-internal", "--hiveconf", "hive.server2.thrift.bind.host=127.0.0.1"]
    command += ["--hiveconf", f"hive.server2.thrift.port={port}"]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(
            command, cwd=folder, env=os.environ | SPARK_ENV, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + 180
        while not _is_listening(port):
            assert server.poll() is None, (folder / "log").read_text()
            assert time.monotonic() < deadline
            time.sleep(0.5)
        yield port
    finally:
        server.kill()
        server.wait()


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def project(new_project, port):
    """A project in schemas of its own. In `sql`, @ stands for their prefix."""
    project = new_project()
    project.prefix = f"t{next(NUMBERS)}_"
    project.env = SPARK_ENV | {
        "TIDELINE_SPARK_HOST": "127.0.0.1",
        "TIDELINE_SPARK_PORT": str(port),
        "TIDELINE_SPARK_SCHEMA_PREFIX": project.prefix,
    }

    def sql(statement):
        with closing(hive.connect("127.0.0.1", port)) as connection:
            cursor = connection.cursor()
            cursor.execute(statement.replace("@", project.prefix))
            return sorted(cursor.fetchall())

    project.sql = sql
    return project


def test_only_new_and_changed_partitions_of_a_table_are_read(project):
    folder = project.folder / "hourly"
    project.sql(
        "create table @hourly (country_code string, city string, view_count bigint)"
        f" using parquet partitioned by (year int, month int, day int) location '{folder}'"
    )

    def put(year, day, views):
        project.sql(
            f"insert overwrite @hourly partition (year = {year}, month = 1, day = {day})"
            f" values ('XA', 'Town', {views})"
        )

    def spoil(year, day):
        """Reading the partition would now fail, though its listing is unchanged."""
        [file] = folder.glob(f"year={year}/month=1/day={day}/*.parquet")
        stat = file.stat()
        file.write_bytes(b"x" * stat.st_size)
        os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))

    def build():
        table = {"name": f"{project.prefix}hourly", "where": "year >= 2025"}
        tables = {"source_tables": {"pageviews": table}}
        project.dbt("run", "-s", "+stg_pageviews__city_hours", vars=tables)
        return project.sql("select day(day), view_count from @staging.stg_pageviews__city_hours")

    for year, day, views in (2024, 1, 5), (2025, 1, 10), (2025, 2, 20):
        put(year, day, views)
    spoil(2024, 1)
    assert build() == [(1, 10), (2, 20)]
    spoil(2025, 1)
    put(2025, 2, 21)
    put(2025, 3, 30)
    assert build() == [(1, 10), (2, 21), (3, 30)]


def test_the_other_sources_can_be_tables_too(project):
    histogram = """'{"values": {"100": 1, "200": 0, "300": {"400": 1}}}'"""
    for name, keys, columns in [
        ("ip_feed", "dt", "'::A' as ip, array('b', 'a') as risks, date '2023-06-25' as dt"),
        (
            "page_summaries",
            "snapshot, wiki_db",
            "7 as page_id, map('Cite', 2) as potential_ref_transclusions,"
            " '2024-05-01' as snapshot, 'dewiki' as wiki_db",
        ),
        (
            "telemetry",
            None,
            "'me' as client_id, named_struct('build_id', '20200420') as application,"
            " named_struct('histograms',"
            f" named_struct('fx_tab_switch_spinner_visible_ms', {histogram})) as payload",
        ),
    ]:
        partitions = f"partitioned by ({keys})" if keys else ""
        project.sql(f"create table @{name} using parquet {partitions} as select {columns}")
    names = ("ip_feed", "page_summaries", "telemetry")
    tables = {"source_tables": {name: {"name": project.prefix + name} for name in names}}
    staged = ("+stg_ip_feed__records", "+stg_page_summaries__pages", "+stg_telemetry__pings")
    project.dbt("run", "-s", *staged, vars=tables)

    assert project.sql("select snapshot_date, ip, risks from @staging.stg_ip_feed__records") == [
        ("2023-06-25", "::a", '["a","b"]')
    ]
    assert project.sql(
        "select snapshot, wiki_db, page_id, potential_ref_transclusions.Cite"
        " from @staging.stg_page_summaries__pages"
    ) == [("2024-05-01", "dewiki", 7, 2)]
    assert project.sql("select build_day, severity_ms from @staging.stg_telemetry__pings") == [
        ("2020-04-20", 100)
    ]
    stale = project.dbt("source", "freshness", vars=tables, ok=False).log
    assert "ERROR STALE freshness of dumps.ip_feed" in stale
    assert "PASS freshness of dumps.telemetry" in stale


def test_a_misspelt_source_is_an_error(project):
    tables = {"source_tables": {"pageview": {"name": "wmf.pageview_hourly"}}}
    log = project.dbt("run", "-s", "stg_pageviews__files", vars=tables, ok=False).log
    assert "source_tables has the entry pageview." in log


def test_a_bad_correction_loses_nothing_and_a_day_can_be_withdrawn(project):
    def build(**options):
        return project.dbt("run", "-s", "+stg_ip_feed__records", **options).log

    def staged():
        return project.sql("select ip from @staging.stg_ip_feed__records")

    name = "ip_feed/2023-06-25.json"
    project.write(name, [{"ip": "192.0.2.1"}])
    build()
    for content, cause in {
        '{"ip": "192.0.2.2"}{"ip": "192.0.2.3"}': "has a line that is not valid JSON",
        '{"ip": "192.0.2.2", "as": {"number": 1.6}}': "has a line that has a value for as.number",
        '{"ip": "::2"}\n{"ip": "::2", "risks": ["A"]}': "has two different records for ::2",
    }.items():
        project.write(name, content)
        log = build(ok=False)
        assert f"{name} {cause}" in log
        assert "org.apache" not in log
    assert staged() == [("192.0.2.1",)]

    project.dbt("run-operation", "withdraw", "--args", "{source: ip_feed, day: 2023-06-25}")
    build()
    assert staged() == []


def test_an_incremental_model_of_ones_own_keeps_its_rows(project):
    project.project_dir = project.folder / "own"
    for folder in "macros", "project_macros", "models", "seeds", "tests/generic":
        shutil.copytree(ROOT / folder, project.project_dir / folder)
    shutil.copy(ROOT / "dbt_project.yml", project.project_dir)
    settings = {
        "plain": "",
        "appended": "incremental_strategy='append', unique_key='a'",
        "keyed": "unique_key=['a', 'b']",
        "overwritten": "incremental_strategy='insert_overwrite'",
    }
    for name, setting in settings.items():
        (project.project_dir / f"models/own_{name}.sql").write_text(
            f"{{{{ config(materialized='incremental', {setting}) }}}}"
            "select 1 as a, * from values"
            " {{ '(2, 2), (3, 2)' if is_incremental() else '(1, 1), (2, 1)' }} as given (b, run)"
        )
    project.dbt("run", "-s", "own_*", "--exclude", "own_overwritten")
    log = project.dbt("run", "-s", "own_*", ok=False).log

    assert "is append or delete+insert, not insert_overwrite" in log
    for name in "plain", "appended":
        assert project.sql(f"select b, run from @main.own_{name}") == [
            (1, 1),
            (2, 1),
            (2, 2),
            (3, 2),
        ]
    assert project.sql("select b, run from @main.own_keyed") == [(1, 1), (2, 2), (3, 2)]
