"""Servers that are read-only for a moment, fall silent, or limit the time of a statement."""

import os
import signal
from contextlib import contextmanager

import pytest
from support.delivery import BY_HASH, Harness, numbered, sequence, start_sync, until
from support.mariadb import MYSQLD, Server

from tideline.delivery.control import Control
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import TooSlow
from tideline.delivery.databases.mysql_session import Session
from tideline.delivery.extract import TableCopy
from tideline.delivery.urls import parse_url


@pytest.fixture(scope="module")
def own_server():
    with Server() as server:
        server.query("create user app@'127.0.0.1'")
        server.query("grant select, insert, update, delete, create on *.* to app@'127.0.0.1'")
        yield server


@pytest.fixture
def frail(duck, own_server):
    harness = Harness(duck, own_server.new_database())
    harness.url = harness.url.replace("root", "app")
    return harness


@contextmanager
def silenced(server):
    os.kill(server.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(server.pid, signal.SIGCONT)


def test_a_read_only_moment_is_waited_out(frail):
    frail.deliver(numbered(50), **BY_HASH)
    with frail.delivering(numbered(50, version=1), spread=1, **BY_HASH) as run:
        until(lambda: frail.count("hash = 1"))
        frail.query("set global read_only = 1")
        until(lambda: "read-only" in frail.log or run.done())
        frail.query("set global read_only = 0")
        assert run.result()
    assert frail.count("hash = 1") == 50


def test_a_silent_server_obeys_the_budget_and_a_signal(frail, own_server, mariadb):
    """As target, as source and as replica, in mid-delivery and from the start."""
    mariadb.query(f"create view v as select seq as id from {sequence(1, 100)}")
    frail.query("create table t (id int primary key)")
    source, silent = f"{mariadb.url}/v", f"{frail.url}/t"
    spreading = start_sync(source, silent, "--spread", "20s")
    until(frail.count)
    with silenced(own_server):
        budgeted = [
            start_sync(source, silent, "--budget", "1s"),
            start_sync(silent, f"{mariadb.url}/a", "--budget", "1s"),
            start_sync(
                source, f"{mariadb.url}/b", "--budget", "1s", TIDELINE_REPLICA_URLS=frail.url
            ),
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

    sizes, stream, pack = [], Session.stream, Session.row_unless_warned
    monkeypatch.setattr(Session, "stream", fetched)
    monkeypatch.setattr(Session, "row_unless_warned", packed)
    return sizes


@pytest.mark.parametrize("key", KEYS)
def test_every_read_comes_in_pieces(maria, key, sizes, monkeypatch):
    monkeypatch.setattr("tideline.delivery.databases.mysql_reader.VALUES_PER_READ", 200)
    declared, value = KEYS[key]
    maria.query(f"create table t (n int not null, {declared})")
    maria.query(f"insert into t select seq, {value} from {sequence(1, 1000)}")
    maria.deliver("select 0 as n, null as a limit 0", allow_removal=("t",))
    assert (sum(sizes), max(sizes), maria.count()) == (1000, 100, 0)


def test_a_source_with_no_key_is_read_as_of_one_moment(maria, monkeypatch):
    monkeypatch.setattr("tideline.delivery.databases.mysql_reader.VALUES_PER_READ", 10)
    maria.query(f"create table t select 1 as n from {sequence(1, 100)}")
    with connect(parse_url(maria.url, "URL"), Control(print, print)) as source:
        copy = TableCopy(maria.duck, source, "t", "copy")
        source.hold_snapshot()
        copy.fill(check=lambda: maria.query("update t set n = n + 1"))
    assert maria.duck.sql("select n, count(*) from copy group by n").fetchall() == [(1, 100)]


@pytest.mark.parametrize("kind", ["int", "float", "int primary key"])
def test_a_limit_on_statement_time_makes_the_pieces_smaller(frail, kind, sizes, monkeypatch):
    monkeypatch.setattr("tideline.delivery.databases.mysql_reader.SECONDS_PER_READ", 4000)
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
    pack = Session.row_unless_warned
    monkeypatch.setattr(Session, "row_unless_warned", packed)
    assert maria.deliver(numbered(200), **BY_HASH) == (0, 0, 0)
    assert "Planning again" not in maria.log
