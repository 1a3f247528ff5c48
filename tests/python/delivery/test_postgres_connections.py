"""Reaching PostgreSQL: through a pooler, and by the ways that libpq has to name a server."""

import socket

import pytest
from support.delivery import numbered, sync
from support.postgres import pgbouncer

from tideline.errors import TidelineError


@pytest.mark.parametrize("setting", ["server_round_robin = 0", "server_round_robin = 1"])
def test_a_pool_in_transaction_mode_is_refused_and_keeps_nothing_of_ours(pg, setting):
    direct = pg.url
    pg.query("create table a (n int)")
    with pgbouncer(pg.database, "pool_mode = transaction", setting) as pool:
        with pool.connect(options="") as one, pool.connect(options="") as other:
            for connection in (one, other):  # The pool then has two server connections.
                connection.execute("begin; select")
        pg.url = pool.url
        with pytest.raises(TidelineError, match=r"transaction mode.*session mode"):
            pg.deliver(numbered(3))
        assert "session mode" in sync(f"{pool.url}/a", f"{direct}/t", code=1)
        assert pool.query("select current_setting('lock_timeout')", options="") == [("0",)]
        assert pg.count("locktype = 'advisory'", "pg_locks") == 0
    assert pg.tables() == ["a"]


@pytest.mark.parametrize("size", [1, 5])
def test_a_pool_in_session_mode_works_even_with_no_connection_to_spare(pg, size):
    with pgbouncer(pg.database, "pool_mode = session", f"default_pool_size = {size}") as pool:
        pg.url = pool.url
        assert pg.deliver(numbered(3)) == (3, 0, 0)


def test_a_url_with_no_port_takes_pgport(pg, monkeypatch):
    port = pg.database.server.port
    monkeypatch.setenv("PGPORT", str(port))
    pg.url = pg.url.replace(f":{port}", "")
    assert pg.deliver(numbered(3)) == (3, 0, 0)
    assert f"127.0.0.1:{port}/" in pg.log


def test_of_several_servers_the_first_that_answers_is_used(pg):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        pg.url = pg.url.replace("@", f"@127.0.0.1:{closed.getsockname()[1]},")
        pg.url += "?target_session_attrs=read-write"
        assert pg.deliver(numbered(3)) == (3, 0, 0)
