"""Servers that are read-only for a moment, fall silent, or limit the time of a statement."""

import signal
from contextlib import contextmanager

import pytest
from support import postgres
from support.delivery import BY_HASH, Harness, numbered, sequence, start_sync, until
from support.mariadb import MYSQLD, Server

from tideline.delivery.compare.table_source import TableSource
from tideline.delivery.control import Control
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import TooSlow
from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.delivery.urls import parse_url


@pytest.fixture(scope="module")
def own_server():
    with Server() as server:
        server.query("create user app@'127.0.0.1'")
        server.query("grant select, insert, update, delete, create on *.* to app@'127.0.0.1'")
        yield server


@pytest.fixture(scope="module")
def own_postgres_server():
    with postgres.Server() as server:
        yield server


@pytest.fixture(params=["own_server", "own_postgres_server"])
def frail(duck, request):
    harness = Harness(duck, request.getfixturevalue(request.param).new_database())
    harness.url = harness.pick(maria=harness.url.replace("root", "app"), pg=harness.url)
    return harness


@contextmanager
def silenced(server):
    server.signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.signal(signal.SIGCONT)


def test_a_read_only_moment_is_waited_out(frail):
    frail.deliver(numbered(50), **BY_HASH)
    with frail.delivering(numbered(50, version=1), spread=1, **BY_HASH) as run:
        until(lambda: frail.count("hash = 1"))
        name = frail.pick(maria="read_only", pg="default_transaction_read_only")
        with frail.database.server.setting(name, "on"):
            until(lambda: "read-only" in frail.log or run.done())
        assert run.result()
    assert frail.count("hash = 1") == 50


def test_a_silent_server_obeys_the_budget_and_a_signal(frail, request):
    """As target, as source and as replica, in mid-delivery and from the start."""
    sound = frail.pick(maria="mariadb_server", pg="postgres_server")
    sound = request.getfixturevalue(sound).new_database()
    sound.query(f"create view v as select seq as id from {frail.sequence(1, 100)}")
    frail.query("create table t (id int primary key)")
    source, silent = f"{sound.url}/v", f"{frail.url}/t"
    spreading = start_sync(source, silent, "--spread", "20s")
    until(frail.count)
    with silenced(frail.database.server):
        budgeted = [
            start_sync(source, silent, "--budget", "1s"),
            start_sync(silent, f"{sound.url}/a", "--budget", "1s"),
            start_sync(source, f"{sound.url}/b", "--budget", "1s", TIDELINE_REPLICA_URLS=frail.url),
        ]
        for process in budgeted:
            assert "time budget" in process.communicate(timeout=60)[0]
            assert process.returncode == 3
        spreading.terminate()
        assert "interrupted" in spreading.communicate(timeout=60)[0]


KEYS = {
    "none": ("a int", "seq % 7"),
    "binary": ("a varbinary(9) primary key", "unhex(hex(seq))"),
    "date": ("a date primary key", "date '2000-01-01' + interval seq day"),
    "decimal": ("a decimal(9, 2) primary key", "seq / 4"),
    "composite": ("a enum('z', 'b'), primary key (a, n)", "1 + seq % 2"),
}


@pytest.fixture
def sizes(monkeypatch):
    """The number of rows that each statement read from a table."""

    def fetched(session, sql):
        rows = list(stream(session, sql))
        sizes.append(len(rows))
        return iter(rows)

    def packed(session, sql):
        row = pack(session, sql)
        sizes.append(int(row[0]))
        return row

    sizes, stream, pack = [], MySqlSession.stream, MySqlSession.row_unless_warned
    monkeypatch.setattr(MySqlSession, "stream", fetched)
    monkeypatch.setattr(MySqlSession, "row_unless_warned", packed)
    return sizes


@pytest.mark.parametrize("key", KEYS)
def test_every_read_comes_in_pieces(maria, key, sizes, monkeypatch):
    monkeypatch.setattr("tideline.delivery.databases.mysql.reader.VALUES_PER_READ", 200)
    declared, value = KEYS[key]
    maria.query(f"create table t (n int not null, {declared})")
    maria.query(f"insert into t select seq, {value} from {sequence(1, 1000)}")
    maria.deliver("select 0 as n, null as a limit 0", allow_removal=("t",))
    assert (sum(sizes), max(sizes), maria.count()) == (1000, 100, 0)


def test_a_source_with_no_key_is_read_as_of_one_moment(server, monkeypatch):
    monkeypatch.setattr("tideline.delivery.databases.mysql.reader.VALUES_PER_READ", 10)
    monkeypatch.setattr("tideline.delivery.databases.postgres.reader.FIRST_PAGES", 1)
    server.query(
        f"create table t as select 1 as n, repeat('x', 300) as pad from {server.sequence(1, 100)}"
    )
    with connect(parse_url(server.url, "URL"), Control(print, print)) as source:
        copy = TableSource(server.duck, source, "t", "copy")
        source.reader.hold_snapshot([copy.table])
        copy.download(check=lambda: server.query("update t set n = n + 1"))
        copy.parse()
    assert server.duck.sql("select n, count(*) from copy group by n").fetchall() == [(1, 100)]


@pytest.mark.parametrize("frail", ["own_server"], indirect=True)
@pytest.mark.parametrize("kind", ["int", "float", "int primary key"])
def test_a_limit_on_statement_time_makes_the_pieces_smaller(frail, kind, sizes, monkeypatch):
    monkeypatch.setattr("tideline.delivery.databases.mysql.reader.SECONDS_PER_READ", 4000)
    frail.query(f"create table t (id {kind}, hash int, value text)")
    frail.deliver(numbered(5000))
    variable, limit = ("max_execution_time", 30_000) if MYSQLD else ("max_statement_time", 30)
    frail.query(f"set global {variable} = {limit}")
    sizes.clear()
    try:
        assert frail.deliver(numbered(5000)) == (0, 0, 0)
    finally:
        frail.query(f"set global {variable} = 0")
    assert (sum(sizes), max(sizes)) == (5000, 1000)


def test_a_piece_that_the_server_ends_is_read_again_in_smaller_ones(maria, monkeypatch):
    def packed(session, sql):
        row = pack(session, sql)
        if int(row[0]) > 30:
            raise TooSlow("Query execution was interrupted.")
        return row

    maria.deliver(numbered(200), **BY_HASH)
    pack = MySqlSession.row_unless_warned
    monkeypatch.setattr(MySqlSession, "row_unless_warned", packed)
    assert maria.deliver(numbered(200), **BY_HASH) == (0, 0, 0)
    assert "Planning again" not in maria.log
