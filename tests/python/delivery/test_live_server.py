"""Delivering to a server that is busy, drops connections, restarts and replicates."""

import os
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import pymysql
import pytest
from support import postgres
from support.delivery import BY_HASH, Harness, numbered, until
from support.distance import distant
from support.mariadb import MYSQLD, Server
from support.project import ROOT

from tideline.delivery.control import Control
from tideline.delivery.databases.base import OutOfTouch
from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.urls import parse_url
from tideline.delivery.write.writer import Writer
from tideline.errors import TidelineError

AWKWARD_DEFAULTS = [
    "--sql-mode=ANSI_QUOTES,PAD_CHAR_TO_FULL_LENGTH" + ("" if MYSQLD else ",EMPTY_STRING_IS_NULL"),
    "--character-set-server=latin1",
    "--default-time-zone=+05:30",
    "--max-allowed-packet=64K",
    "--wait-timeout=1",
    "--autocommit=0",
]
AWKWARD_IN_POSTGRES = [
    "standard_conforming_strings=off",
    "datestyle=SQL,DMY",
    "timezone=Asia/Kolkata",
    "client_encoding=LATIN1",
    "extra_float_digits=-5",
    "bytea_output=escape",
    "idle_session_timeout=1s",
    "default_transaction_isolation=serializable",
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


@pytest.fixture(scope="module")
def postgres_primary(certificate):
    with postgres.Server(*AWKWARD_IN_POSTGRES, certificate=certificate["server"]) as server:
        yield server


@pytest.fixture(params=["primary", "postgres_primary"])
def awkward(duck, request):
    return Harness(duck, request.getfixturevalue(request.param).new_database())


in_mariadb = pytest.mark.parametrize("awkward", ["primary"], indirect=True)
in_postgres = pytest.mark.parametrize("awkward", ["postgres_primary"], indirect=True)


def kill_deliveries(harness):
    if harness.pick(pg=True, other=False):
        ours = "pg_stat_activity where application_name = 'tideline'"
        harness.query(f"select pg_terminate_backend(pid) from {ours}")
        return
    others = "db = database() and id != connection_id()"
    for (number,) in harness.query(f"select id from information_schema.processlist where {others}"):
        with suppress(pymysql.OperationalError):  # It has just ended by itself.
            harness.query(f"kill {number}")


def test_the_servers_defaults_alter_nothing(awkward):
    model = """
        select 1 as id, '' as blank, '🌊\\' as text, timestamptz '2026-01-02 00:00:00+00' as at,
            0.1::double + 0.2 as x, '\\x00'::blob as bytes
    """
    awkward.deliver(model, key=["id"])
    assert awkward.query("select blank, text, bytes from t") == [("", "🌊\\", b"\0")]
    types = awkward.pick(
        maria="text text charset utf8mb4, at timestamp null, bytes blob",
        pg="text text, at timestamptz, bytes bytea",
    )
    awkward.query(f"create table theirs (id int, blank char(3), x double precision, {types})")
    awkward.deliver(model, table="theirs")
    seconds = awkward.pick(maria="unix_timestamp(at)", pg="extract(epoch from at)")
    assert awkward.query(f"select {seconds} from theirs") == [(1767312000,)]
    assert awkward.deliver(model, table="theirs") == (0, 0, 0)


@in_mariadb
def test_a_read_leaves_no_transaction_open(awkward):
    with closing(MySqlSession(parse_url(awkward.url, "URL"), Control(print, print))) as session:
        assert session.query("select @@autocommit") == [("1",)]


@in_mariadb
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


@pytest.mark.parametrize("is_old", [False, True])
def test_the_status_row_moves_with_the_writing_and_the_log_gives_the_end(
    either, is_old, monkeypatch
):
    monkeypatch.setattr("tideline.delivery.report.progress.SAVE_SECONDS", 0)
    monkeypatch.setattr("tideline.delivery.report.progress.FIRST_LOG_SECONDS", 0)
    either.deliver(numbered(600), **BY_HASH)
    if is_old:
        either.query("alter table tideline_deliveries drop column moved_at")
    either.lines.clear()
    with either.delivering(numbered(600, version=1), spread=600, **BY_HASH):
        until(lambda: either.status("is_finished, updated, remaining") == (0, 1, 599))
        assert is_old or either.status("moved_at > started_at") == (1,)
    [planned] = re.findall(r"600 changes to .*, until (.*) UTC", either.log)
    [expected] = re.findall(
        r"1 of 600 changes written, [\d.]+ rows/s, to end at (.*) UTC", either.log
    )
    assert 500 < (datetime.fromisoformat(planned) - now()).seconds <= 600
    assert datetime.fromisoformat(expected) > now()


def test_after_a_dropped_connection_the_lock_is_taken_again(server, monkeypatch):
    monkeypatch.setattr("tideline.delivery.run.LOCK_SECONDS", 0.1)
    server.deliver(numbered(100), **BY_HASH)
    with server.delivering(numbered(100, version=1), spread=4, **BY_HASH) as run:
        until(lambda: server.count("hash = 1"))
        kill_deliveries(server)
        until(lambda: server.log.count("Delivering") == 3)
        with pytest.raises(TidelineError, match="Another run"):
            server.deliver(numbered(100, version=2), **BY_HASH)
        assert run.result()
    assert server.count("hash = 1") == 100


def test_a_newer_snapshot_that_got_in_while_the_lock_was_lost_stays(server):
    server.deliver(numbered(2), day=1, **BY_HASH)
    with server.delivering(numbered(2, version=2), day=2, spread=4, **BY_HASH) as run:
        until(lambda: server.count("hash = 2"))
        server.query("update tideline_deliveries set as_of = '2026-01-03'")
        kill_deliveries(server)
        with pytest.raises(TidelineError, match="is older"):
            run.result()


def test_a_commit_whose_answer_was_lost_is_not_repeated(server, monkeypatch):
    execute, losses = Writer.execute, iter([True, False, True])

    def lose_the_answer(*call):
        seconds = execute(*call)
        if next(losses, False):
            raise OutOfTouch("Lost.")
        return seconds

    server.query("create table t (id int, hash int, value text)")
    monkeypatch.setattr(Writer, "execute", lose_the_answer)
    server.deliver(numbered(3000))
    assert server.query("select count(*), count(distinct id) from t") == [(3000, 3000)]


def test_a_server_crash_is_waited_out(awkward):
    awkward.deliver(numbered(100), **BY_HASH)
    with awkward.delivering(numbered(100, version=1), spread=2, **BY_HASH) as run:
        until(lambda: awkward.count("hash = 1"))
        awkward.database.server.kill()
        awkward.database.server.start()
        assert run.result()
    assert awkward.count("hash = 1") == 100
    assert "Planning again" in awkward.log


def test_lock_waits_and_deadlocks_are_retried(server):
    server.deliver(numbered(3), **BY_HASH)
    server.query("create table ballast (n int)")
    with server.database.connect() as other, other.cursor() as cursor:
        cursor.execute("begin")
        # InnoDB ends a deadlock by rolling back the smaller transaction, and PostgreSQL the one
        # that looks for it first.
        cursor.execute(server.pick(pg="set deadlock_timeout = '1min'", other="do 0"))
        cursor.execute(f"insert into ballast select seq from {server.sequence(1, 100)}")
        cursor.execute("update t set value = 'theirs' where id = 2")
        with server.delivering(numbered(3, version=1), **BY_HASH) as run:
            waits = server.pick(
                maria="show status like 'Innodb_row_lock_current_waits'",
                pg="select count(*)::text from pg_locks where not granted",
            )
            until(lambda: server.query(waits)[0][-1] == "1")
            cursor.execute("update t set value = 'theirs' where id = 0")
            until(lambda: "deadlock" in server.log.lower())
            time.sleep(2.5)  # Longer than one lock wait.
            other.commit()
            assert run.result()
    assert server.count("value = 'v1'") == 3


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


@in_mariadb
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


@in_postgres
def test_it_waits_while_a_standby_has_stopped_lags_or_is_cut_off(awkward, postgres_server):
    with postgres.Server(
        "wal_retrieve_retry_interval=50ms", follows=awkward.database.server
    ) as standby:
        copy = Harness(None, postgres.Database(standby, awkward.database.name))
        watching = {"replica_urls": (copy.url,), "max_lag": 0, **BY_HASH}
        awkward.deliver(numbered(10), **watching)
        until(lambda: copy.tables() and copy.count() == 10)

        with standby.setting("recovery_min_apply_delay", "1h") as mend:
            awkward.query("update t set hash = 9")
            with awkward.delivering(numbered(10, version=1), **watching) as run:
                until(lambda: "behind" in awkward.log)
                assert awkward.count("hash = 9") == 10
                mend()
                assert run.result()
        until(lambda: copy.count("hash = 1") == 10)

        # By its own account, this standby has replayed everything.
        with standby.setting("primary_conninfo", "") as mend:
            until(lambda: not standby.query("select from pg_stat_wal_receiver"))
            awkward.lines.clear()
            with awkward.delivering(numbered(10, version=2), **watching) as run:
                until(lambda: "has stopped" in awkward.log)
                assert awkward.count("hash = 1") == 10
                mend()
                assert run.result()
        until(lambda: copy.count("hash = 2") == 10)

    for other in (awkward.url, postgres.Database(postgres_server, "postgres").url):
        with pytest.raises(TidelineError, match="is not a replica"):
            awkward.deliver(numbered(10), replica_urls=(other,), **BY_HASH)


@in_mariadb
def test_statement_based_logging_works(awkward, primary):
    primary.query("set global binlog_format = statement")
    try:
        awkward.deliver("select 1 as n from range(3)")
        assert awkward.deliver("select 1 as n") == (0, 0, 2)
    finally:
        primary.query("set global binlog_format = row")


def test_four_rights_any_password_and_a_socket_are_enough(server):
    password, name = "p@ss:/?#%41' é🌊\\", server.database.name
    sets = [{"s": (f"select {v} as hash, 0 as position", ["hash", "position"])} for v in (0, 1)]
    server.deliver(numbered(3), sets=sets[0], **BY_HASH)
    if server.pick(pg=True, other=False):
        server.query(f"create user plain password $${password}$$")
        grantee = "all tables in schema public to plain"
    else:
        server.query("create user plain@localhost identified by %s", [password])
        grantee = f"{name}.* to plain@localhost"
    server.query(f"grant select, insert, update, delete on {grantee}")
    server.url = server.url.replace("root@127.0.0.1", f"plain:{quote(password)}@")
    server.url += f"?socket={server.database.server.socket}"
    assert server.deliver(numbered(3, version=1, start=1), sets=sets[1], **BY_HASH) == (1, 2, 1)


def test_tls_checks_the_certificate_and_the_host(awkward, certificate, request):
    name, url = awkward.database.name, awkward.url
    for statement in awkward.pick(
        maria=[
            "create user secure@'127.0.0.1' require ssl",
            f"grant all on {name}.* to secure@'127.0.0.1'",
        ],
        pg=["create user secure", "grant all on schema public to secure"],
    ):
        awkward.query(statement)
    plain = request.getfixturevalue(awkward.pick(maria="mariadb", pg="postgres")).url
    no_tls = "certificate verify failed" if MYSQLD else "SSL is required"
    no_tls = awkward.pick(maria=no_tls, pg="SSL was required")
    secure = url.replace("root", "secure")
    trusted = f"{secure}?ssl_ca={certificate['server']}"
    for awkward.url, message in [
        (f"{url}?ssl_ca={certificate['stranger']}", "certificate verify failed"),
        (f"{url}?ssl=verify", "certificate verify failed"),
        (trusted.replace("127.0.0.1", "localhost"), "mismatch|does not match"),
        (f"{plain}?ssl=verify", no_tls),
        (f"{secure}?ssl=off", "Access denied|no encryption"),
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
    if awkward.pick(pg=True, other=False):
        awkward.url = f"{secure}?sslmode=verify-full&sslrootcert={certificate['server']}"
        assert awkward.deliver(numbered(1)) == (0, 0, 0)


@in_mariadb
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


def test_the_documented_monitor_query_finds_stale_and_unfinished_deliveries(server):
    page = Path(ROOT, server.pick(maria="docs/dba.md", pg="docs/postgresql.md")).read_text()
    [query] = re.findall(r"```sql\n(select[^`]*from tideline_deliveries[^`]*);\n```", page)
    for table in ("fresh", "stale", "running", "stuck"):
        server.deliver(numbered(1), table=table, **BY_HASH)
    for table, change in {
        "stale": f"finished_as_of = '{now() - timedelta(days=3)}'",
        "running": "is_finished = false",
        "stuck": f"is_finished = false, started_at = '{now() - timedelta(hours=9)}'",
    }.items():
        server.query(f"update tideline_deliveries set {change} where table_name = '{table}'")
    assert sorted(row[0] for row in server.query(query)) == ["stale", "stuck"]


def test_the_way_to_a_distant_server_does_not_shrink_the_batches(maria, monkeypatch):
    maria.deliver(numbered(1), **BY_HASH)
    sizes, write = [], MySqlSession.write

    def counting(session, statements):
        sizes.extend(filter(None, (one.sql.count(b"'v0'") for one in statements)))
        write(session, statements)

    monkeypatch.setattr(MySqlSession, "write", counting)
    port = maria.database.server.port
    with distant(port, round_trip_ms=100) as far:
        maria.url = maria.url.replace(f":{port}/", f":{far}/")
        maria.deliver(numbered(2001), **BY_HASH)
    assert sum(sizes) == 2000
    assert min(sizes[:-1]) == 500
