"""A connection to MariaDB or MySQL that behaves the same whatever the server's defaults."""

import hashlib
import math
import socket
import ssl
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import pymysql
from pymysql.constants import CLIENT
from pymysql.converters import encoders
from pymysql.cursors import SSCursor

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
from tideline.delivery.settings import MAX_WRITERS
from tideline.delivery.urls import ServerUrl
from tideline.errors import TidelineError

# The settings that decide what a literal means.
LITERALS = (
    "time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES,"
    "NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION,ALLOW_INVALID_DATES'"
)
SESSION = f"""
    set session
        {LITERALS}, autocommit = 1, sql_notes = 1, sql_safe_updates = 0,
        sql_select_limit = 18446744073709551615, unique_checks = 1, completion_type = 0,
        group_concat_max_len = 16777216, wait_timeout = {IDLE_SECONDS}, net_write_timeout = 600,
        innodb_lock_wait_timeout = 2, lock_wait_timeout = 1
"""
FAULTS: dict[int, type[TidelineError]] = {
    # A lock wait, a deadlock.
    **dict.fromkeys([1205, 1213], Busy),
    # Too many connections, shutdown, network faults, a killed query or session, an idle timeout.
    **dict.fromkeys([1040, 1053, 1158, 1159, 1160, 1161, 1180, 1317, 1927, 4031], OutOfTouch),
    **dict.fromkeys([2002, 2003, 2006, 2013, 2014, 2055], OutOfTouch),
    # A Galera node that is not in step, and the ways to be read-only.
    **dict.fromkeys([1047, 1290, 1792, 1836], Unready),
    **dict.fromkeys([1969, 3024], TooSlow),
    **dict.fromkeys([1044, 1142, 1143], Denied),
    **dict.fromkeys([1062, 1586], Duplicate),
}
# Deprecated syntax, a statement unsafe for statement-based logging, and a list too long for the
# range optimizer: none is about a value. Nor is any warning about a definition.
HARMLESS_WARNINGS = {1287, 1681, 1592, 3170}
DEFINITIONS = (b"create table", b"alter table")
ADVICE = {
    1062: "Two rows that differ in the source are the same to this unique key; a collation may"
    " ignore case, accents or trailing spaces. Mend the source or the collation.",
    1142: "Ask the DBA for that right.",
    1451: "Deliver that table together with this one.",
    1452: "Mend the source, or deliver that table together with this one.",
    1969: "Give the table a key, or this user a longer max_statement_time.",
}


class MySqlSession(ServerSession):
    _driver_errors = (pymysql.Error,)

    def _connect(self) -> None:
        url = self.url
        self._connection = pymysql.connect(
            host=url.host,
            port=url.port,
            unix_socket=url.options.get("socket"),
            user=url.user,
            password=url.password.encode(),
            database=url.database or None,
            charset="utf8mb4",
            # With no decoders, values stay the text that the server sent.
            conv=encoders,  # type: ignore[arg-type]
            autocommit=True,
            client_flag=CLIENT.FOUND_ROWS,
            connect_timeout=CONNECT_SECONDS,
            max_allowed_packet=1 << 30,
            program_name="tideline",
            defer_connect=True,
            **_tls(url),
        )
        self._connection.connect()
        self.query(SESSION)
        self.is_mariadb = "MariaDB" in self.query("select version()")[0][0]
        [(packet, logs_statements, seconds, ignores_case)] = self.query(
            "select @@max_allowed_packet, @@log_bin and @@binlog_format = 'STATEMENT',"
            f" {'@@max_statement_time' if self.is_mariadb else '@@max_execution_time / 1000'},"
            " @@lower_case_table_names"
        )
        self.max_statement_bytes = int(packet) - 64
        self.max_statement_seconds = float(seconds) or math.inf
        self.ignores_table_case = ignores_case != "0"
        if self.is_mariadb:
            # A long list would become a subquery, which a DELETE answers with a full scan.
            self.query("set session in_predicate_conversion_threshold = 0")
        else:
            # Likewise when a long list of keys outgrows the optimizer's default of 8 MB.
            self.query("set session range_optimizer_max_mem_size = 67108864")
        # READ COMMITTED locks only the rows that change, but statement-based logging forbids it.
        level = "repeatable read" if logs_statements == "1" else "read committed"
        self.query(f"set session transaction isolation level {level}")

    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        checks = []
        for table in sorted(tables):
            place = f"{self.url.database}.{table}".lower()
            name = "tideline:" + hashlib.sha256(place.encode()).hexdigest()[:40]
            checks.append(f"get_lock('{name}:{writer}', 0)")
            if writer == 0:
                checks += [f"is_free_lock('{name}:{other}')" for other in range(1, MAX_WRITERS)]
        if all(result == "1" for result in self.query(f"select {', '.join(checks)}")[0]):
            return True
        self.query("do release_all_locks()")
        return False

    def row_unless_warned(self, sql: str) -> Sequence[Any] | None:
        with self._cursor() as cursor:
            cursor.execute(sql)
            return None if cursor.warning_count else cursor.fetchone()

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        with self._cursor(SSCursor) as cursor:
            cursor.execute(sql)
            for row in cursor:
                yield row
                self._asked_at = time.monotonic()

    def _execute(self, cursor: Any, statement: Statement) -> None:
        cursor.execute(statement.sql)
        if not cursor.warning_count or statement.sql.startswith(DEFINITIONS):
            return
        if cursor.rowcount < statement.least_rows:  # That is the fault to report.
            return
        for _, code, message in self.query("show warnings") or [(0, 0, "it gave a warning")]:
            if int(code) not in HARMLESS_WARNINGS:
                raise TidelineError(
                    f"{self.url} would have altered a value: {message}. That batch was rolled"
                    " back. Mend the value or widen the column."
                )

    def _cut(self) -> None:
        # PyMySQL has no call for this.
        with suppress(OSError, AttributeError, TypeError):
            socket.socket.shutdown(self._connection._sock, socket.SHUT_RDWR)

    def _translated(self, error: pymysql.Error) -> TidelineError:
        code, text = error.args[0], str(error.args[-1])
        if isinstance(error, pymysql.InterfaceError) or text.startswith("Packet sequence"):
            return OutOfTouch(f"The connection to {self.url} was lost.")
        message = f"{self.url}: {text.rstrip('.')}. {ADVICE.get(code, '')}".strip()
        return FAULTS.get(code, TidelineError)(message)


def _tls(url: ServerUrl) -> dict[str, Any]:
    """Any TLS option makes TLS a must, with the certificate checked."""
    options = url.options
    if not url.checks_certificate:
        return {"ssl_disabled": options.get("ssl") == "off"}
    try:
        context = ssl.create_default_context(cafile=options.get("ssl_ca"))
        if "ssl_cert" in options:
            context.load_cert_chain(options["ssl_cert"], options.get("ssl_key"))
    except OSError as error:
        raise TidelineError(f"The TLS files for {url} cannot be loaded: {error}") from None
    if not url.checks_host_name:
        context.check_hostname = False
        # The certificates that MySQL makes for itself lack extensions that Python 3.13 asks for.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return {"ssl": context}
