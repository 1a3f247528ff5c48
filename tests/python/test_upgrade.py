"""Today's code takes over the warehouse and the serving database that a release wrote."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager

import duckdb
import pytest
from dumps.shop import add_history, new_shop
from support.project import ROOT

from tideline.sample.ip_feed import Feed

FORMAT_1, FORMAT_2, FORMAT_3 = "cb6718e", "561391a", "2fc3320"
# Marts, or columns as `mart.column`, whose values differ from the release's on purpose.
CHANGED = ["outage_signals", "outage_alarms", "outage_hours", "outage_cities"]
# These tell of the builds, and not of the data.
OF_THE_RUN = ("deliveries", "alerts", "source_freshness")
NEXT_DAY = "20240604"


def checked_out(commit, folder):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.fail(
            f"This test builds with commit {commit}, which this checkout lacks. In a shallow"
            " clone, run `git fetch --unshallow`; a copy without .git needs a clone."
        )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def run_released(release, project, module, *arguments):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TIDELINE_", "DBT_"))}
    program = (
        f"import sys, tideline; assert tideline.__file__.startswith({str(release)!r});"
        f" from {module} as main; sys.exit(main())"
    )
    result = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        cwd=project.folder,
        # The release runs on today's dbt, which it did not know.
        env=inherited
        | project.env
        | {"PYTHONPATH": str(release / "src"), "DBT_VERSION_CHECK": "0"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


def rows_in_one_only(old, new):
    """For each mart of the old warehouse, the number of rows that only one of the two has."""
    found = {}
    with duckdb.connect(old, read_only=True) as before, duckdb.connect(new, read_only=True) as now:
        for mart, columns in before.sql(f"""
            select table_name, list(column_name) from information_schema.columns
            where table_schema = 'marts' and table_name not in {OF_THE_RUN} group by 1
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


@pytest.mark.slow
@pytest.mark.parametrize("commit", [FORMAT_1, FORMAT_3])
def test_a_released_warehouse_and_serving_database_carry_on(tmp_path, project, mariadb, commit):
    release = checked_out(commit, tmp_path)
    project.env["TIDELINE_SERVING_URL"] = mariadb.url
    run_released(release, project, "tideline.cli import main", "sample", "data", "--rows", "1000")
    next_day = shutil.move(project.data / "ip_feed" / NEXT_DAY, project.folder)
    folders = ["--project-dir", release, "--profiles-dir", release / "profiles"]
    run_released(release, project, "dbt.cli.main import cli", "build", *folders)
    for source in project.data.iterdir():
        shutil.rmtree(source)
    warehouse = project.state / "warehouse.duckdb"
    released_warehouse = shutil.copy(warehouse, release)

    mariadb.query("create user if not exists upgraded@'127.0.0.1'")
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


@pytest.mark.slow
def test_the_feeds_history_moves_over_whole_although_the_build_is_killed(tmp_path, project):
    release = checked_out(FORMAT_2, tmp_path)
    for day in range(5):
        Feed(300).write_day(project.data / "ip_feed", day)
    marts = ["--select", "+ip_field_changes", "+ip_changes", "+ip_history", "ip_records"]
    kept = {"keep_snapshots": 2, "keep_changes": 2, "ignored_fields": ["client.count"]}
    folders = ["--project-dir", release, "--profiles-dir", release / "profiles"]
    for _ in range(2):  # The second run prunes the oldest days.
        arguments = ["run", *marts, "--vars", json.dumps(kept), *folders]
        run_released(release, project, "dbt.cli.main import cli", *arguments)
    shutil.rmtree(project.data / "ip_feed")
    warehouse = project.state / "warehouse.duckdb"
    released_warehouse = shutil.copy(warehouse, release)

    project.keeps_artifacts = True
    run, log = project.start("run", *marts, vars=kept), project.folder / "logs/dbt.log"
    while not log.exists() or log.read_text().count("temp table twins") < 2:
        assert run.process.is_alive(), run.log
        time.sleep(0.01)
    run.process.kill()
    run.wait()
    project.dbt("run", *marts, "ip_snapshots", vars=kept)

    assert set(rows_in_one_only(released_warehouse, warehouse).values()) == {0}
    assert project.query("from duckdb_tables() where table_name like '%records__change%'") == []


def follow_guide(release, shop):
    guide = (release / "docs/your-own-dump.md").read_text()
    (shop.folder / "models").mkdir()
    for name, text in re.findall(r"```sql\n-- (\S+)\n(.*?)```", guide, re.DOTALL):
        (shop.folder / name).write_text(text)
    return re.search(r"```(?:json|csv)\n(.*?)```", guide, re.DOTALL)[1]


def build_released(release, shop):
    package = shop.folder / "dbt_packages/tideline"
    package.unlink()
    package.symlink_to(release / "macros")
    run_released(release, shop, "dbt.cli.main import cli", "build")
    package.unlink()
    package.symlink_to(ROOT / "macros")
    shutil.rmtree(shop.data / "products")


def test_the_guide_of_format_2_keeps_working_and_keeps_its_day(tmp_path, new_project):
    release, shop = checked_out(FORMAT_2, tmp_path), new_shop(new_project)
    first_day = follow_guide(release, shop)
    shop.write("products/2024-06-01.json", first_day)
    build_released(release, shop)
    lists = "select sku, tags_id, offers_id from products order by sku"
    before = shop.query(lists)

    add_history(shop, "catalogue")
    shop.write("products/2024-06-02.json", first_day.replace("Pan", "Pot"))
    shop.dbt("build")
    assert shop.query(lists) == before
    assert shop.query(
        "select sku, old_value, new_value from catalogue__changed_values where change = 'updated'"
    ) == [("B2", "Pan", "Pot")]


def test_the_guide_of_format_3_delivers_and_its_history_waits_for_models(tmp_path, new_project):
    release, shop = checked_out(FORMAT_3, tmp_path), new_shop(new_project)
    first_day = follow_guide(release, shop)
    # Only the last eight of these days keep their records.
    for day in range(10, 20):
        shop.write(f"products/2024-06-{day}.csv", first_day.replace("22.00", f"{day}.00"))
    build_released(release, shop)
    history = {
        name: f"select {columns} from catalogue__{name} where snapshot_date < '2024-06-20'"
        for name, columns in {
            "changes": "*",
            "field_changes": "*",
            "snapshots": "snapshot_date, record_count, inserted, updated, removed, unchanged",
        }.items()
    }
    before = {name: Counter(shop.query(query)) for name, query in history.items()}

    shop.write("products/2024-06-20.csv", first_day)
    log = shop.dbt("build").log
    assert "products: 0 inserted, 1 updated, 0 deleted" in log
    tables = {name for (name,) in shop.query("show tables")}
    assert not tables & {f"catalogue__{name}" for name in (*history, "history", "changed_values")}

    models = re.findall(r"(\w+\.sql): (\{\{.*?\}\})", log)
    for name, sql in models:
        (shop.folder / "models" / name).write_text(sql)
    assert "add these models" not in shop.dbt("build").log
    assert {name: Counter(shop.query(query)) for name, query in history.items()} == before
    assert shop.query(
        "select old_value, new_value from catalogue__changed_values"
        " where snapshot_date = '2024-06-20'"
    ) == [("19.00", "22.00")]
