"""Delivering to a server that is busy, drops connections, restarts and replicates."""

import os
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

import pymysql
import pytest
from support.delivery import BY_HASH, Harness, numbered, sequence, until
from support.mariadb import MYSQLD, Server
from support.project import ROOT

from tideline.delivery.control import Control
from tideline.delivery.databases.base import OutOfTouch
from tideline.delivery.databases.mysql_session import Session
from tideline.delivery.urls import parse_url
from tideline.errors import TidelineError

AWKWARD_DEFAULTS = [
    "--sql-mode=ANSI_QUOTES,PAD_CHAR_TO_FULL_LENGTH" + ("" if MYSQLD else ",EMPTY_STRING_IS_NULL"),
    "--character-set-server=latin1",
    "--default-time-zone=+05:30",
    "--max-allowed-packet=64K",
    "--wait-timeout=1",
    "--autocommit=0",
]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    def make(name):
        path = tmp_path_factory.mktemp("tls") / f"{name}.pem"
        subprocess.run(
            [
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                f"/CN={name}",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-out",
                path,
                "-keyout",
                path.with_suffix(".key"),
            ],
            check=True,
            capture_output=True,
        )
        return path

    return {name: make(name) for name in ("server", "stranger")}


@pytest.fixture(scope="module")
def primary(certificate):
    tls = [
        f"--ssl-cert={certificate['server']}",
        f"--ssl-key={certificate['server'].with_suffix('.key')}",
    ]
    with Server(
        "--log-bin=binlog", "--binlog-format=row", "--server-id=1", *tls, *AWKWARD_DEFAULTS
    ) as server:
        yield server


@pytest.fixture
def awkward(duck, primary):
    return Harness(duck, primary.new_database())


def kill_deliveries(harness):
    others = "db = database() and id != connection_id()"
    for (number,) in harness.query(f"select id from information_schema.processlist where {others}"):
        with suppress(pymysql.OperationalError):  # It has just ended by itself.
            harness.query(f"kill {number}")


def test_the_servers_defaults_alter_nothing(awkward):
    model = (
        "select 1 as id, '' as empty, '🌊\\' as text, timestamptz '2026-01-01 00:00:00+00' as at"
    )
    awkward.deliver(model, key=["id"])
    assert awkward.query("select `empty`, text from t") == [("", "🌊\\")]
    awkward.query(
        "create table theirs"
        " (id int, `empty` char(3), text text charset utf8mb4, at timestamp null)"
    )
    awkward.deliver(model, table="theirs")
    assert awkward.query("select unix_timestamp(at) from theirs") == [(1767225600,)]
    assert awkward.deliver(model, table="theirs") == (0, 0, 0)


def test_a_read_leaves_no_transaction_open(awkward):
    with closing(Session(parse_url(awkward.url, "URL"), Control(print, print))) as session:
        assert session.query("select @@autocommit") == [("1",)]


@pytest.mark.parametrize("key", [[], ["id"]])
def test_no_statement_passes_max_allowed_packet(awkward, key):
    model = "select i as id, repeat('é', {}) as text from range(3000) as r(i)"
    awkward.deliver(model.format(100), key=key)
    awkward.deliver(model.format(101), key=key)
    assert awkward.query("select char_length(text), count(*) from t group by 1") == [(101, 3000)]
    with pytest.raises(TidelineError, match="max_allowed_packet"):
        awkward.deliver(model.format("if(i = 9, 40000, 1)"), key=key)
    assert awkward.count("char_length(text) = 101") == 3000


def test_a_spread_is_gradual_and_outlasts_the_idle_timeout(awkward):
    awkward.deliver(numbered(2), **BY_HASH)
    with awkward.delivering(numbered(2, version=1), spread=4, **BY_HASH) as run:
        until(lambda: awkward.count("hash = 1"))
        assert awkward.count("hash = 1") == 1
        assert run.result()
    assert awkward.count("hash = 1") == 2
    assert "Planning again" not in awkward.log


def test_after_a_dropped_connection_the_lock_is_taken_again(maria, monkeypatch):
    monkeypatch.setattr("tideline.delivery.run.LOCK_SECONDS", 0.1)
    maria.deliver(numbered(100), **BY_HASH)
    with maria.delivering(numbered(100, version=1), spread=4, **BY_HASH) as run:
        until(lambda: maria.count("hash = 1"))
        kill_deliveries(maria)
        until(lambda: maria.log.count("Delivering") == 3)
        with pytest.raises(TidelineError, match="Another run"):
            maria.deliver(numbered(100, version=2), **BY_HASH)
        assert run.result()
    assert maria.count("hash = 1") == 100


def test_a_newer_snapshot_that_got_in_while_the_lock_was_lost_stays(maria):
    maria.deliver(numbered(2), day=1, **BY_HASH)
    with maria.delivering(numbered(2, version=2), day=2, spread=4, **BY_HASH) as run:
        until(lambda: maria.count("hash = 2"))
        maria.query("update tideline_deliveries set as_of = '2026-01-03'")
        kill_deliveries(maria)
        with pytest.raises(TidelineError, match="is older"):
            run.result()


def test_a_commit_whose_answer_was_lost_is_not_repeated(maria, monkeypatch):
    write, losses = Session.write, iter([True, False, True])

    def lose_the_answer(session, statements):
        write(session, statements)
        if next(losses, False):
            raise OutOfTouch("Lost.")

    maria.query("create table t (id int, hash int, value text)")
    monkeypatch.setattr(Session, "write", lose_the_answer)
    maria.deliver(numbered(3000))
    assert maria.query("select count(*), count(distinct id) from t") == [(3000, 3000)]


def test_a_server_crash_is_waited_out(awkward, primary):
    awkward.deliver(numbered(100), **BY_HASH)
    with awkward.delivering(numbered(100, version=1), spread=2, **BY_HASH) as run:
        until(lambda: awkward.count("hash = 1"))
        primary.kill()
        primary.start()
        assert run.result()
    assert awkward.count("hash = 1") == 100
    assert "Planning again" in awkward.log


def test_lock_waits_and_deadlocks_are_retried(maria):
    maria.deliver(numbered(3), **BY_HASH)
    maria.query("create table ballast (n int)")
    with maria.database.connect() as other, other.cursor() as cursor:
        other.begin()
        # InnoDB ends a deadlock by rolling back the smaller transaction.
        cursor.execute(f"insert into ballast select seq from {sequence(1, 100)}")
        cursor.execute("update t set value = 'theirs' where id = 2")
        with maria.delivering(numbered(3, version=1), **BY_HASH) as run:
            until(
                lambda: maria.query("show status like 'Innodb_row_lock_current_waits'")[0][1] == "1"
            )
            cursor.execute("update t set value = 'theirs' where id = 0")
            until(lambda: "Deadlock" in maria.log)
            time.sleep(2.5)  # Longer than one lock wait.
            other.commit()
            assert run.result()
    assert maria.count("value = 'v1'") == 3


def test_a_budget_that_is_too_small_day_after_day_starves_no_range(either):
    either.deliver(numbered(1500), day=1, **BY_HASH)
    for day in (2, 3, 4):
        assert not either.prepare(
            numbered(1500, version=day), day=day, budget=0.001, **BY_HASH
        ).run()
        assert either.status("is_finished, remaining") == (0, 1000)
    assert "1,000 changes left" in either.log
    assert either.count("hash = 0") == 0
    either.deliver(numbered(1500, version=4), day=4, **BY_HASH)
    assert either.status("is_finished, remaining, updated, row_count") == (1, 0, 1000, 1500)


def test_it_waits_while_a_replica_has_stopped_or_lags(awkward, primary):
    source = "source" if MYSQLD else "master"
    file, position, *_ = primary.query("show binary logs")[-1]
    with Server("--server-id=2") as replica:
        copy = Harness(None, replica.new_database(awkward.database.name))
        replica.query(
            f"change {'replication source' if MYSQLD else 'master'} to {source}_user = 'root',"
            f" {source}_host = '127.0.0.1', {source}_port = {primary.port},"
            f" {source}_log_file = '{file}', {source}_log_pos = {position}"
        )
        watching = {"replica_urls": (copy.url,), "max_lag": 0, **BY_HASH}
        with awkward.delivering(numbered(10), **watching) as run:
            until(lambda: "has stopped" in awkward.log)
            assert awkward.query("show tables") == []
            replica.query("start replica")
            assert run.result()
        until(lambda: copy.query("show tables like 't'") and copy.count() == 10)

        with copy.database.connect() as blocker, blocker.cursor() as cursor:
            cursor.execute("lock table t write")
            awkward.query("update t set hash = 9")
            lag = f"Seconds_Behind_{source.title()}"
            until(lambda: copy.database.records("show replica status")[0][lag])
            with awkward.delivering(numbered(10, version=1), **watching) as run:
                until(lambda: "s behind" in awkward.log)
                assert awkward.count("hash = 1") == 0
                cursor.execute("unlock tables")
                assert run.result()
        until(lambda: copy.count("hash = 1") == 10)

    with pytest.raises(TidelineError, match="is not a replica"):
        awkward.deliver(numbered(10), replica_urls=(awkward.url,), **BY_HASH)


def test_statement_based_logging_works(awkward, primary):
    primary.query("set global binlog_format = statement")
    try:
        awkward.deliver("select 1 as n from range(3)")
        assert awkward.deliver("select 1 as n") == (0, 0, 2)
    finally:
        primary.query("set global binlog_format = row")


def test_four_rights_any_password_and_a_socket_are_enough(maria):
    password, server = "p@ss:/?#%41' é🌊\\", maria.database.server
    sets = [{"s": (f"select {v} as hash, 0 as position", ["hash", "position"])} for v in (0, 1)]
    maria.deliver(numbered(3), sets=sets[0], **BY_HASH)
    maria.query("create user plain@localhost identified by %s", [password])
    maria.query(
        f"grant select, insert, update, delete on {maria.database.name}.* to plain@localhost"
    )
    maria.url = f"mysql://plain:{quote(password)}@/{maria.database.name}?socket={server.socket}"
    assert maria.deliver(numbered(3, version=1, start=1), sets=sets[1], **BY_HASH) == (1, 2, 1)


def test_tls_checks_the_certificate_and_the_host(awkward, maria, certificate):
    name, url = awkward.database.name, awkward.url
    awkward.query("create user secure@'127.0.0.1' require ssl")
    awkward.query(f"grant all on {name}.* to secure@'127.0.0.1'")
    trusted = f"{url.replace('root', 'secure')}?ssl_ca={certificate['server']}"
    for awkward.url, message in [
        (f"{url}?ssl_ca={certificate['stranger']}", "certificate verify failed"),
        (f"{url}?ssl=verify", "certificate verify failed"),
        (trusted.replace("127.0.0.1", "localhost"), "mismatch"),
        (f"{maria.url}?ssl=verify", "certificate verify failed" if MYSQLD else "SSL is required"),
    ]:
        with pytest.raises(TidelineError, match=message):
            awkward.deliver(numbered(1))
    awkward.url = trusted
    assert awkward.deliver(numbered(1)) == (1, 0, 0)

    other_name = url.replace("127.0.0.1", "localhost") + "?ssl=verify_ca&ssl_ca="
    awkward.url = f"{other_name}{certificate['stranger']}"
    with pytest.raises(TidelineError, match="certificate verify failed"):
        awkward.deliver(numbered(1))
    awkward.url = f"{other_name}{certificate['server']}"
    assert awkward.deliver(numbered(1)) == (0, 0, 0)


def test_the_serving_project_takes_the_same_tls_options(awkward, certificate, tmp_path):
    awkward.query("create user viewer@'127.0.0.1' require ssl")
    awkward.query(f"grant all on {awkward.database.name}.* to viewer@'127.0.0.1'")
    url = f"{awkward.url.replace('root', 'viewer')}?ssl_ca={certificate['server']}"
    subprocess.run(["make", "--silent", "serving/.venv/.ready"], cwd=ROOT, check=True)
    for given in (url, url.replace("127.0.0.1", "localhost") + "&ssl=verify_ca"):
        output = subprocess.run(
            [sys.executable, ROOT / "serving/run.py", "debug", "--connection"],
            env=os.environ | {"TIDELINE_SERVING_URL": given, "DBT_LOG_PATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        assert "OK connection ok" in output.stdout, output


def test_the_documented_monitor_query_finds_stale_and_unfinished_deliveries(maria):
    page = Path(ROOT, "docs/dba.md").read_text()
    [query] = re.findall(r"```sql\n(select[^`]*from tideline_deliveries[^`]*);\n```", page)
    for table in ("fresh", "stale", "running", "stuck"):
        maria.deliver(numbered(1), table=table, **BY_HASH)
    for table, change in {
        "stale": "finished_as_of = utc_timestamp() - interval 3 day",
        "running": "is_finished = 0",
        "stuck": "is_finished = 0, started_at = utc_timestamp() - interval 9 hour",
    }.items():
        maria.query(f"update tideline_deliveries set {change} where table_name = '{table}'")
    assert sorted(row[0] for row in maria.query(query)) == ["stale", "stuck"]
