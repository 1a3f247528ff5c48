"""Today's code takes over the warehouse and the serving database that a release wrote."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

import duckdb
import pytest
from support.project import ROOT

RELEASE = "cb6718e"
# Marts, or columns as `mart.column`, whose values differ from the release's on purpose.
CHANGED = ["outage_signals", "outage_alarms"]
NEXT_DAY = "20240604"


@pytest.fixture
def release(tmp_path):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.fail(
            f"This test builds with commit {RELEASE}, which this checkout lacks. In a shallow"
            " clone, run `git fetch --unshallow`; a copy without .git needs a clone."
        )
    subprocess.run(["tar", "-x", "-C", tmp_path], input=archive.stdout, check=True)
    return tmp_path


def run_released(release, project, module, *arguments):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TIDELINE_", "DBT_"))}
    program = (
        f"import sys, tideline; assert tideline.__file__.startswith({str(release)!r});"
        f" from {module} as main; sys.exit(main())"
    )
    result = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        cwd=project.folder,
        env=inherited | project.env | {"PYTHONPATH": str(release / "src")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


def rows_in_one_only(old, new):
    """For each mart of the old warehouse, the number of rows that only one of the two has."""
    found = {}
    with duckdb.connect(old, read_only=True) as before, duckdb.connect(new, read_only=True) as now:
        for mart, columns in before.sql("""
            select table_name, list(column_name) from information_schema.columns
            where table_schema = 'marts' and table_name != 'deliveries' group by 1
        """).fetchall():
            if mart not in CHANGED:
                kept = ", ".join(f'"{c}"' for c in columns if f"{mart}.{c}" not in CHANGED)
                query = f"select {kept} from marts.{mart}"
                one, other = (counted(side.sql(query).fetchall()) for side in (before, now))
                found[mart] = ((one - other) + (other - one)).total()
    return found


def counted(rows):
    """A sum of fractions may differ in its last digits."""
    return Counter(repr([f"{v:.9g}" if isinstance(v, float) else v for v in row]) for row in rows)


@contextmanager
def written_tables(database):
    """Fills a set with the tables that any statement wrote to, by the server's own log."""
    tables = set()
    database.query("truncate mysql.general_log")
    database.query("set global log_output = 'TABLE', general_log = 1")
    try:
        yield tables
    finally:
        database.query("set global general_log = 0")
    for (statement,) in database.query("select cast(argument as binary) from mysql.general_log"):
        if found := re.match(rb"\s*(?:insert into|update|delete from) `?(\w+)", statement, re.I):
            tables.add(found[1].decode())


def test_a_released_warehouse_and_serving_database_carry_on(release, project, mariadb):
    project.env["TIDELINE_SERVING_URL"] = mariadb.url
    run_released(release, project, "tideline.cli import main", "sample", "data", "--rows", "1000")
    next_day = shutil.move(project.data / "ip_feed" / NEXT_DAY, project.folder)
    folders = ["--project-dir", release, "--profiles-dir", release / "profiles"]
    run_released(release, project, "dbt.cli.main import cli", "build", *folders)
    for source in project.data.iterdir():
        shutil.rmtree(source)
    warehouse = project.state / "warehouse.duckdb"
    released_warehouse = shutil.copy(warehouse, release)

    mariadb.query("create user upgraded@'127.0.0.1'")
    mariadb.query(
        f"grant select, insert, update, delete on {mariadb.name}.* to upgraded@'127.0.0.1'"
    )
    project.env["TIDELINE_SERVING_URL"] = mariadb.url.replace("root", "upgraded")
    with written_tables(mariadb) as tables:
        project.dbt("build")
    assert tables <= {"tideline_deliveries"}
    differences = rows_in_one_only(released_warehouse, warehouse)
    assert "ip_records" in differences
    assert {mart: count for mart, count in differences.items() if count} == {}
    changelog = (ROOT / "CHANGELOG.md").read_text()
    assert [name for name in CHANGED if f"`{name.split('.')[-1]}`" not in changelog] == []

    shutil.copytree(next_day, project.data / "ip_feed" / NEXT_DAY)
    with written_tables(mariadb) as tables:
        project.dbt("build", "--select", "source:dumps.ip_feed+")
    assert "ip_records" in tables
    changes = "select inserted, updated, removed from marts.ip_snapshots"
    assert mariadb.query(
        "select inserted, updated, deleted from tideline_deliveries where table_name = 'ip_records'"
    ) == project.query(f"{changes} where snapshot_date = '2024-06-04'")
    assert sorted(mariadb.query("select * from ip_records")) == sorted(
        project.query("select * from marts.ip_records")
    )
