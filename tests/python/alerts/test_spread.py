"""A spread delivery lends the warehouse out, and nobody else can read its files."""

import os
import signal
import sqlite3
import time
from contextlib import closing

import duckdb
from support.delivery import until

from tideline.warehouse import Warehouse

FREE = "The warehouse is free"
MODELS = {
    "stock": """{{ config(materialized='table') }}
        select i as id, {{ env_var('QUANTITY') }} as quantity from range(100) as r(i)""",
    "stock_alerts": "{{ config(materialized='alerts') }} select 'Low.' as message",
    "served": """{{ config(post_hook={'sql': "{{ tideline.deliver() }}", 'transaction': false}) }}
        select * from {{ ref('stock') }}""",
    "afterwards": """{{ config(materialized='table', post_hook="select 'no delivery'") }}
        select count(*) from {{ ref('served') }}""",
}


def test_a_spread_announces_first_and_writes_what_it_tested(new_shop, webhook):
    shop = new_shop(**MODELS)
    shop.env |= {"QUANTITY": "1", "TIDELINE_NOTIFY": webhook.url}
    run = shop.start("build", env={"TIDELINE_SPREAD": "2s"})
    until(lambda: FREE in run.log)
    with duckdb.connect(shop.state / "warehouse.duckdb") as warehouse:
        assert webhook.take() == ["Low."]
        warehouse.execute("update stock set quantity = 2")
        until(lambda: "Waiting for another process's build to end." in run.log)
    assert run.wait().code == 0, run.log

    with closing(sqlite3.connect(shop.state / "serving.sqlite")) as serving:
        assert serving.execute("select count(*), max(quantity) from served").fetchall() == [
            (100, 1)
        ]
    assert shop.query("select outcome, inserted from tideline_delivery_log") == [("finished", 100)]
    assert shop.query("from afterwards") == [(100,)]
    assert webhook.take() == []
    assert list(shop.state.glob("warehouse.duckdb.tmp/*/*.duckdb")) == []


def test_other_sources_build_during_the_feeds_spread(project):
    dump = project.write("ip_feed/20240601.json", [{"ip": f"192.0.2.{n}"} for n in range(100)])
    os.utime(dump, (time.time() - 37 * 3600,) * 2)
    project.write("ip_feed/c.gz", "{}")
    run = project.start("build", "--selector", "ip_feed", env={"TIDELINE_SPREAD": "6h"})
    try:
        until(lambda: FREE in run.log or not run.process.is_alive())
        with duckdb.connect(project.state / "published/marts.duckdb", read_only=True) as marts:
            assert marts.execute("select count(*) from ip_records").fetchall() == [(100,)]
            kinds = marts.execute("select kind from alerts order by 1").fetchall()
            assert kinds == [("missing_dump",), ("unread_file",)]
        project.dbt("build", "--select", "+stg_telemetry__pings")
        assert run.process.is_alive()
    finally:
        os.kill(run.process.pid, signal.SIGINT)
        run.wait()
    outcomes = "select distinct outcome from marts.deliveries"
    assert project.query(outcomes) == [("interrupted",)]


def test_a_busy_warehouse_is_one_line_and_one_notice(new_shop, webhook):
    shop = new_shop(stock="select 1 as id")
    shop.state.mkdir()
    with duckdb.connect(shop.state / "warehouse.duckdb"):
        log = shop.dbt("build", "--quiet", env={"TIDELINE_NOTIFY": webhook.url}, ok=False).log
    busy = f"is busy: process {os.getpid()} has it open."
    assert log.count(busy) == 1
    assert "Traceback" not in log
    assert [busy in message for message in webhook.take()] == [True]


def test_only_the_owner_can_read_the_warehouse_its_log_and_its_spill(tmp_path):
    path = tmp_path / "warehouse.duckdb"
    killed = tmp_path / "warehouse.duckdb.tmp/tideline-killed"
    killed.mkdir(parents=True)
    (killed / "lock").touch()
    with duckdb.connect(path, config={"memory_limit": "20MB", "threads": 1}) as connection:
        path.chmod(0o644)
        warehouse = Warehouse(connection)
        warehouse.make_private()
        connection.execute("create table one as select 1; checkpoint")
        with warehouse.cursor() as duck:
            duck.execute("create table two as select 2")
            duck.execute(
                "create temp table spilled as select md5(i::text) from range(1000000) r(i)"
            )
            [spill] = {file.parent for file in tmp_path.rglob("duckdb_temp_*")}
            log = tmp_path / "warehouse.duckdb.wal"
            assert log.stat().st_size
            assert [one.stat().st_mode & 0o077 for one in (path, log, spill)] == [0, 0, 0]
    assert not killed.exists()
