"""A connection to PostgreSQL that behaves the same whatever the server's defaults."""

import hashlib
import math
import os
import re
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.errors import InsufficientPrivilege, WrongObjectType
from psycopg.pq import TransactionStatus

from tideline.delivery.control import OutOfTime
from tideline.delivery.databases.base import (
    Busy,
    Denied,
    Duplicate,
    OutOfTouch,
    Statement,
    TooSlow,
    Unready,
)
from tideline.delivery.databases.base.session import CONNECT_SECONDS, IDLE_SECONDS, ServerSession
from tideline.delivery.databases.postgres.names import Names
from tideline.delivery.databases.postgres.pooler import is_shared
from tideline.delivery.settings import MAX_WRITERS
from tideline.delivery.urls import LIBPQ_OPTIONS, ServerUrl
from tideline.errors import TidelineError

OLDEST_VERSION = 14
# The settings that decide how a value is spelled.
LITERALS = {
    "client_encoding": "UTF8",
    "timezone": "UTC",
    "datestyle": "ISO, YMD",
    "intervalstyle": "postgres",
    "extra_float_digits": 3,
    "bytea_output": "hex",
    "standard_conforming_strings": "on",
    "array_nulls": "on",
}
SETTINGS = {
    **LITERALS,
    "default_transaction_isolation": "read committed",
    # A policy that would hide rows is then an error. Otherwise they would count as missing.
    "row_security": "off",
    "lock_timeout": "2s",
    "idle_session_timeout": f"{IDLE_SECONDS}s",
    "idle_in_transaction_session_timeout": f"{IDLE_SECONDS}s",
    # A batch is better found by its index than by a scan, and is over before it is compiled.
    "random_page_cost": 1.1,
    "jit": "off",
    "cursor_tuple_fraction": 1,
}
# Rows that point at each other can then be written one after the other.
BEGIN = "begin; set constraints all deferred"
# In milliseconds. The second is new in version 17.
TIME_LIMITS = """
    select name, setting::int from pg_settings
    where name in ('statement_timeout', 'transaction_timeout') and setting != '0'
"""


class TooLarge(TidelineError):
    """A value or an answer is beyond one of the server's fixed limits."""


class NotPossible(TidelineError):
    """A table or the server is not in a state for this statement."""


# By SQLSTATE, or by its first two characters.
FAULTS: dict[str, type[TidelineError]] = {
    # A lock wait, a deadlock, a conflict with a standby's recovery.
    **dict.fromkeys(["55P03", "40P01", "40001"], Busy),
    # Network faults, shutdown, a killed session, too many connections, an idle timeout.
    **dict.fromkeys(["08", "57", "53300", "25P03"], OutOfTouch),
    "23505": Duplicate,
    "25006": Unready,
    **dict.fromkeys(["57014", "25P04"], TooSlow),
    **dict.fromkeys(["55000", "42P10"], NotPossible),
    "42501": Denied,
    "54000": TooLarge,
}
# A failure to connect has no SQLSTATE. These will not pass by waiting.
TURNED_AWAY = re.compile(r"authentication|password|pg_hba|does not exist|permission|certificate")
ADVICE = {
    "23503": "Mend the source, or deliver that table together with this one.",
    "23505": "Two rows that differ in the source are the same to this unique key. Mend the source"
    " or the key.",
    "42501": "Ask the DBA for that right.",
}
HIDDEN_ROWS = (
    "Rows that a policy hides would count as missing. Use a role with BYPASSRLS or, to copy only"
    " some rows, a view that the table's owner has made."
)


class PostgresSession(ServerSession):
    _begin = (BEGIN,)
    _connection: psycopg.Connection[Any]
    _driver_errors = (psycopg.Error,)

    def _connect(self) -> None:
        self._connection = self._open()
        if self._connection.info.server_version < OLDEST_VERSION * 10_000:
            raise TidelineError(f"{self.url} must be PostgreSQL {OLDEST_VERSION} or later.")
        if is_shared(self._connection, self._open):
            raise TidelineError(
                f"{self.url} is a pooler that passes its server connections from client to client,"
                " as PgBouncer does in transaction mode. tideline's lock and settings would pass"
                " with them. Nothing was written. Connect to the server itself, or to a pool in"
                " session mode."
            )
        self.query("; ".join(f"set {name} = '{value}'" for name, value in SETTINGS.items()))
        self._time_limits = {name: limit / 1000 for name, limit in self.query(TIME_LIMITS)}
        self.max_statement_seconds = min(self._time_limits.values(), default=math.inf)
        self.names = Names(self)

    def _open(self) -> psycopg.Connection[Any]:
        return psycopg.connect(autocommit=True, prepare_threshold=None, **_parameters(self.url))

    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        checks = []
        for table in sorted(tables):
            digest = hashlib.sha256(f"tideline:{self.names.quote_table(table)}".lower().encode())
            first = int(digest.hexdigest()[:15], 16)
            checks.append(f"pg_try_advisory_lock({first + writer})")
            if writer == 0:
                # These end with the statement.
                others = range(1, MAX_WRITERS)
                checks += [f"pg_try_advisory_xact_lock({first + other})" for other in others]
        if self.query(f"select {' and '.join(checks)}")[0][0]:
            return True
        self.query("select pg_advisory_unlock_all()")
        return False

    def _cut(self) -> None:
        with (
            suppress(OSError, AttributeError, psycopg.Error),
            socket.socket(fileno=os.dup(self._connection.fileno())) as connection,
        ):
            connection.shutdown(socket.SHUT_RDWR)

    def attempt(self, sql: str) -> Sequence[Sequence[Any]]:
        """As `query`, but a failure does not end the snapshot that is held."""
        with self._asking(), self._connection.transaction():
            return self.query(sql)

    def type_of(self, sql: str) -> tuple[int, int]:
        """The type of an expression, and its modifier."""
        with self._asking():
            result = self._connection.execute(f"select {sql}").pgresult
            assert result
            return result.ftype(0), result.fmod(0)

    @property
    def has_snapshot(self) -> bool:
        with self._asking():
            return self._connection.info.transaction_status is not TransactionStatus.IDLE

    def hold_snapshot(self, tables: Sequence[str]) -> None:
        """The locks come first: to an older snapshot, a table that was truncated looks empty."""
        with self._asking():
            self.query("begin isolation level repeatable read, read only")
            if "transaction_timeout" in self._time_limits:
                # One moment's rows cannot be read in several transactions. pg_dump does the same.
                self.query("set local transaction_timeout = 0")
            for table in tables:
                # A materialized view cannot be locked, nor a table by a user of some columns.
                with (
                    suppress(WrongObjectType, InsufficientPrivilege),
                    self._connection.transaction(),
                ):
                    self._connection.execute(f"lock table {table} in access share mode")

    @contextmanager
    def snapshot(self, table: str) -> Iterator[None]:
        """The one that is held, or else one for this block."""
        if self.has_snapshot:
            yield
            return
        try:
            self.hold_snapshot([table])
            yield
        finally:
            with suppress(TidelineError, OutOfTime):
                self.query("rollback")

    def _needs_begin(self, statements: Sequence[Statement]) -> bool:
        """A COPY alone is its own transaction, which halves its round trips."""
        is_copy = len(statements) == 1 and statements[0].data is not None
        return not is_copy and super()._needs_begin(statements)

    def _execute(self, cursor: Any, statement: Statement) -> None:
        if statement.data is None:
            cursor.execute(statement.sql)
        else:
            with cursor.copy(statement.sql) as copy:
                copy.write(statement.data)

    def _translated(self, error: psycopg.Error) -> TidelineError:
        code, told = error.sqlstate or "", error.diag
        parts = filter(None, [told.message_primary or str(error), told.message_detail])
        text = ". ".join(" ".join(part.split()).rstrip(".") for part in parts)
        advice = HIDDEN_ROWS if told.source_function == "check_enable_rls" else ADVICE.get(code, "")
        message = f"{self.url}: {text}. {advice}".strip()
        if not code:
            return (TidelineError if TURNED_AWAY.search(text) else OutOfTouch)(message)
        if code == "23505" and told.schema_name == "pg_catalog":
            return Busy(message)  # Another run has just created the same table.
        return (FAULTS.get(code) or FAULTS.get(code[:2], TidelineError))(message)


def _parameters(url: ServerUrl) -> dict[str, Any]:
    """What is left empty, libpq takes from its own variables and files."""
    options = url.options
    given = {
        "host": re.sub(r"/\.s\.PGSQL\.\d+$", "", options.get("socket", url.host)),
        "port": url.port,
        "user": url.user,
        "password": url.password,
        "dbname": url.database,
        "connect_timeout": CONNECT_SECONDS,
        "application_name": "tideline",
        "client_encoding": "UTF8",
    }
    if url.checks_certificate:
        given |= {
            "sslmode": "verify-full" if url.checks_host_name else "verify-ca",
            # The OpenSSL that comes with psycopg does not know where this system keeps them.
            "sslrootcert": options.get("ssl_ca")
            or ssl.get_default_verify_paths().cafile
            or "system",
            "sslcert": options.get("ssl_cert"),
            "sslkey": options.get("ssl_key"),
        }
    elif options.get("ssl") == "off":
        given["sslmode"] = "disable"
    given |= {name: options[name] for name in LIBPQ_OPTIONS if name in options}
    return {name: value for name, value in given.items() if value}
