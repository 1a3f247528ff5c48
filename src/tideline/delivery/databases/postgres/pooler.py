"""Finding out whether a pooler lends a client's server connection to other clients."""

import select
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

import psycopg

PROCESS = b"select pg_backend_pid()"
ROUNDS = 5
# A pool in session mode that is full keeps a second client waiting.
WAIT_SECONDS = 0.5

type Connection = psycopg.Connection[Any]


def is_shared(connection: Connection, connect: Callable[[], Connection]) -> bool:
    """Whether this client's server process changes, or also answers a second client."""
    ours = _process(connection)
    if ours == connection.info.backend_pid:  # A pooler greets a client with a number of its own.
        return False
    # Some poolers give a client a connection of its own once it has changed any setting.
    connection.execute("set tideline.in_use = on")
    ours = _process(connection)
    with suppress(psycopg.OperationalError, TimeoutError), closing(connect()) as other:
        for _ in range(ROUNDS):
            if _process(connection) != ours or _process_in_time(other) == ours:
                return True
    return any(_process(connection) != ours for _ in range(ROUNDS))


def _process(connection: Connection) -> int:
    return int(connection.execute(PROCESS).fetchall()[0][0])


def _process_in_time(connection: Connection) -> int:
    connection.pgconn.send_query(PROCESS)
    if not select.select([connection], [], [], WAIT_SECONDS)[0]:
        raise TimeoutError
    answer, *_ = iter(connection.pgconn.get_result, None)
    return int(answer.get_value(0, 0) or 0) if answer.ntuples else 0
