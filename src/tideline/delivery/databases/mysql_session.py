"""A connection to MariaDB or MySQL that behaves the same whatever the server's defaults."""

import ssl
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import pymysql
from pymysql.converters import encoders
from pymysql.cursors import Cursor, SSCursor

from tideline.delivery.databases.base import Busy, OutOfTouch, Statement
from tideline.delivery.urls import ServerUrl
from tideline.errors import TidelineError

PING_SECONDS = 5
# The server ends a session that stops pinging, so a machine that died cannot keep the lock.
IDLE_SECONDS = 60
SESSION = f"""
    set session
        sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES,NO_AUTO_VALUE_ON_ZERO,\
NO_ENGINE_SUBSTITUTION,ALLOW_INVALID_DATES',
        time_zone = '+00:00', autocommit = 1, sql_notes = 1, sql_safe_updates = 0,
        sql_select_limit = 18446744073709551615, unique_checks = 1, completion_type = 0,
        group_concat_max_len = 16777216, wait_timeout = {IDLE_SECONDS}, net_write_timeout = 600,
        innodb_lock_wait_timeout = 2, lock_wait_timeout = 1
"""
LOCK_WAIT_OR_DEADLOCK = {1205, 1213}
# Too many connections, shutdown, network faults, a killed query or session, an idle timeout.
CONNECTION_FAULTS = {1040, 1053, 1158, 1159, 1160, 1161, 1180, 1317, 1927, 4031}
CONNECTION_FAULTS |= {2002, 2003, 2006, 2013, 2014, 2055}
# Deprecated syntax, a table that exists already, a statement unsafe for statement-based logging,
# and a list too long for the range optimizer: none is about a value.
HARMLESS_WARNINGS = {1287, 1681, 1050, 1592, 3170}
ADVICE = {
    1062: "Two rows that differ in the source are the same to this unique key; a collation may"
    " ignore case, accents or trailing spaces. Mend the source or the collation.",
    1142: "Ask the DBA for that right.",
}


class Session:
    def __init__(self, url: ServerUrl) -> None:
        self.url = url
        self._in_use = threading.RLock()
        self._closed = threading.Event()
        with self._translating():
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
                read_timeout=3600,
                write_timeout=600,
                max_allowed_packet=1 << 30,
                program_name="tideline",
                **_tls(url),
            )
        self.query(SESSION)
        self.is_mariadb = "MariaDB" in self.query("select version()")[0][0]
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        with self._in_use, suppress(pymysql.Error):
            self._connection.close()

    def query(self, sql: str) -> Sequence[Sequence[Any]]:
        with self._cursor() as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall())

    def records(self, sql: str) -> list[dict[str, Any]]:
        """Rows by the lower-case names of their columns."""
        with self._cursor() as cursor:
            cursor.execute(sql)
            names = [column[0].lower() for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def row_unless_warned(self, sql: str) -> Sequence[Any] | None:
        with self._cursor() as cursor:
            cursor.execute(sql)
            return None if cursor.warning_count else cursor.fetchone()

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        with self._cursor(SSCursor) as cursor:
            cursor.execute(sql)
            yield from cursor

    def write(self, statements: Sequence[Statement]) -> None:
        with self._cursor() as cursor:
            self._connection.begin()
            try:
                for statement in statements:
                    if cursor.execute(statement.sql) < statement.least_rows:
                        raise OutOfTouch(f"Rows in {self.url} changed during the delivery.")
                    if cursor.warning_count:
                        self._refuse_warnings()
            except BaseException:
                with suppress(pymysql.Error):
                    self._connection.rollback()
                raise
            self._connection.commit()

    def _refuse_warnings(self) -> None:
        for _, code, message in self.query("show warnings") or [(0, 0, "it gave a warning")]:
            if int(code) not in HARMLESS_WARNINGS:
                raise TidelineError(
                    f"{self.url} would have altered a value: {message}. That batch was rolled"
                    " back. Mend the value or widen the column."
                )

    def _keep_alive(self) -> None:
        while not self._closed.wait(PING_SECONDS):
            # A fault shows at the next real statement.
            with suppress(TidelineError):
                self.query("do 0")

    @contextmanager
    def _cursor(self, kind: type[Cursor] = Cursor) -> Iterator[Any]:
        with self._in_use, self._translating(), self._connection.cursor(kind) as cursor:
            yield cursor

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except pymysql.InterfaceError:
            raise OutOfTouch(f"The connection to {self.url} was lost.") from None
        except pymysql.Error as error:
            code, text = error.args[0], str(error.args[-1])
            message = f"{self.url}: {text.rstrip('.')}. {ADVICE.get(code, '')}".strip()
            if code in LOCK_WAIT_OR_DEADLOCK:
                raise Busy(message) from None
            if code in CONNECTION_FAULTS or text.startswith("Packet sequence"):
                raise OutOfTouch(message) from None
            raise TidelineError(message) from None


def _tls(url: ServerUrl) -> dict[str, Any]:
    """Any TLS option makes TLS a must, with the certificate and the host name checked."""
    options = url.options
    if not url.checks_certificate:
        return {"ssl_disabled": options.get("ssl") == "off"}
    try:
        context = ssl.create_default_context(cafile=options.get("ssl_ca"))
        if "ssl_cert" in options:
            context.load_cert_chain(options["ssl_cert"], options.get("ssl_key"))
    except OSError as error:
        raise TidelineError(f"The TLS files for {url} cannot be loaded: {error}") from None
    return {"ssl": context}
